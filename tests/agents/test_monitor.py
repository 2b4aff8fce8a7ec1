"""The live monitor, beside the rest of the system."""

import time
from datetime import datetime

import pytest

from broker import lessons
from cameras.mp4 import write_pictures
from tests.rigs.film import LAKESIDE, film
from tests.rigs.processes import eventually, free_port
from tests.rigs.site import Site
from tests.rigs.tampering import FAULTS
from tests.rigs.video import playable_s

ALL = "coordinator", "event", "monitor", "worker"


def test_the_papers_case_study(processes, redis_url, staged):
    """A lens is covered, an alarm follows next door, and one incident of high priority holds both."""
    cameras = {"shed": {"url": staged["shed"], "neighbours": ["gate"]}, "gate": {"url": staged["gate"]}}
    site = Site(processes, redis_url, cameras=cameras)
    site.start(*ALL)
    (fault,) = eventually(lambda: site.incidents(category="fault"), 90)
    assert (fault["camera"], fault["label"], fault["priority"]) == ("shed", "camera_blocked", "normal")

    verdicts = [site.verdict_on(camera, time=time.time() + 1, source="panel") for camera in ("gate", "shed")]
    assert [(it["verdict"], it["incident_id"]) for it in verdicts] == [
        ("confirmed", fault["id"]),
        ("unverified", fault["id"]),
    ]
    both = site.incident_with_clip(verdicts[0])
    assert (both["priority"], both["labels"][:2]) == ("high", ["camera_blocked", "person_detected"])
    assert site.ask("status")["clock_offsets_s"]["panel"] == pytest.approx(1, abs=0.5)

    (visit,) = site.incidents(label="person_detected")  # which the watch found, with no alarm
    assert playable_s(site.data_dir / visit["clip"]) > 0
    eventually(lambda: site.incidents(id=fault["id"])[0]["ended_at"], 45)
    assert len(site.incidents(category="fault")) == 1


def test_a_turned_camera_stays_a_fault_through_a_restart_until_it_is_accepted(processes, redis_url, tmp_path):
    turned = FAULTS["turned"][1](LAKESIDE)
    write_pictures(film(lambda time_s: turned if time_s > 10 else LAKESIDE, 120), tmp_path / "gate.mp4", 5)
    site = Site(processes, redis_url, cameras={"gate": {"url": "gate.mp4"}}, incidents={"join_s": 2})
    monitor = site.start(*ALL)[2]
    (fault,) = eventually(lambda: site.incidents(category="fault"), 60)
    assert (fault["label"], bool(fault["snapshot"])) == ("camera_moved", True)
    monitor.kill()
    site.start("monitor")
    assert site.verdict_on("gate")["verdict"] == "unverified"
    time.sleep(4)
    assert site.ask("status")["cameras"]["gate"]["faults"] == ["camera_moved"]

    assert processes.run("nightporter", "accept", "gate").returncode == 0
    eventually(lambda: site.incidents(id=fault["id"])[0]["ended_at"])
    eventually(lambda: site.verdict_on("gate")["verdict"] == "dismissed", 30)

    assert processes.run("nightporter", "disarm", "--for", "1h").stdout.startswith("gate: disarmed until")
    assert site.incidents(id=site.verdict_on("gate", type="door")["incident_id"])[0]["priority"] == "low"
    assert processes.run("nightporter", "arm", "nowhere").returncode == 2


def test_a_site_that_goes_offline_is_reported_once_and_recovers(processes, redis_url, rtsp, staged):
    url = rtsp.serve(staged["yard"])
    site = Site(processes, redis_url, cameras={name: {"url": url, "site": "home"} for name in "ab"})
    site.start(*ALL)
    site.wait_until_ready()
    rtsp.publisher.kill()
    cut_s = time.time()
    (outage,) = eventually(lambda: [it for it in site.incidents(label="camera_offline") if len(it["cameras"]) == 2])
    assert datetime.fromisoformat(outage["started_at"]).timestamp() == pytest.approx(cut_s, abs=3)
    rtsp.serve(staged["yard"])
    eventually(lambda: site.incidents(id=outage["id"])[0]["ended_at"], 30)
    assert len(site.incidents(category="fault")) == 1


def test_with_no_event_agent_the_monitor_looks_for_itself_and_reports_the_system(processes, redis_url, staged):
    cameras = {"dead": {"url": f"rtsp://127.0.0.1:{free_port()}/a"}, "yard": {"url": staged["yard"]}}
    site = Site(processes, redis_url, cameras=cameras, monitor={"interval_s": 1, "min_free_mb": 1e12})
    site.start("coordinator", "monitor")
    expected = {("dead", "camera_offline"), ("system", "storage_fault"), ("system", "system_degraded")}
    assert eventually(lambda: {(it["camera"], it["label"]) for it in site.incidents()} == expected, 30)


def test_the_autoencoder_learns_by_itself_and_a_restart_keeps_it(processes, redis_url, staged, broker):
    site = Site(processes, redis_url, cameras={"yard": {"url": staged["yard"]}})
    worker = site.start("coordinator", "event", "worker")[2]

    def day():
        return site.ask("status")["cameras"]["yard"]["autoencoder"]["day"]

    site.wait_until_ready()
    eventually(lambda: day()["pictures"], 30)
    for picture in broker.video.lrange("nightporter:lessons:pictures:day:yard", 0, 0) * 30:  # two minutes' worth
        lessons.add_picture(broker, "day:yard", picture)
    eventually(lambda: day()["fits"], 120)
    worker.kill()
    site.start("worker")
    verdict = site.verdict_on("yard", time=time.time() - 3600)
    assert eventually(lambda: site.incidents(id=verdict["incident_id"])[0]["reconstruction_error"], 30)["mean"] < 0.02
