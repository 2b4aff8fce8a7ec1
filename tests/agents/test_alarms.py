"""One system with two workers, and what it makes of all kinds of alarms."""

import json
import time

import pytest

from tests.rigs.processes import Processes, eventually, free_port
from tests.rigs.servers import start_redis
from tests.rigs.site import Site
from tests.rigs.video import playable_s

MARKER = "hunter2-marker"


@pytest.fixture(scope="module")
def site(tmp_path_factory, staged):
    with Processes(tmp_path_factory.mktemp("site")) as processes:
        cameras = {
            "gate": {"url": staged["gate"]},
            "yard": {"url": staged["yard"], "sensors_in_view": ["PIR"]},
            "dead": {"url": f"rtsp://admin:{MARKER}@127.0.0.1:{free_port()}/s?password={MARKER}"},
        }
        site = Site(processes, start_redis(processes), cameras=cameras)
        site.start("coordinator", "event", "worker", "worker")
        site.wait_until_ready()
        yield site


def test_a_person_confirms_an_alarm_with_a_snapshot_and_a_clip(site):
    verdict = site.verdict_on("gate")
    incident = site.incident_with_clip(verdict)
    assert (verdict["verdict"], verdict["stage"]) == ("confirmed", "detector")
    assert (incident["label"], incident["status"]) == ("person_detected", "confirmed")
    assert verdict["alarm_id"] in incident["alarm_ids"]
    assert (site.data_dir / incident["snapshot"]).read_bytes().startswith(b"\xff\xd8")
    assert playable_s(site.data_dir / incident["clip"]) >= 1.5


def test_only_what_the_camera_can_speak_for_is_dismissed(site):
    cases = [
        ("dismissed", {}),
        ("dismissed", {"type": "pir"}),
        ("dismissed", {"time": time.time() - 1}),
        ("unverified", {"type": "door"}),
        ("unverified", {"type": "panic"}),
        ("unverified", {"time": time.time() - 3600}),
        ("unverified", {"time": time.time() + 3600}),
        ("unverified", {"time": "last night"}),
    ]
    verdicts = [site.verdict_of(raised) for raised in [site.raise_alarm("yard", **fields) for _, fields in cases[:4]]]
    verdicts += [site.verdict_of(raised) for raised in [site.raise_alarm("yard", **fields) for _, fields in cases[4:]]]
    assert [verdict["verdict"] for verdict in verdicts] == [expected for expected, _ in cases]
    assert playable_s(site.data_dir / site.incident_with_clip(verdicts[0])["clip"]) >= 5
    assert site.incidents(id=verdicts[4]["incident_id"])[0]["priority"] == "high"


def test_unknown_and_offline_cameras_are_unverified_with_the_reason(site):
    unknown, offline = map(site.verdict_of, [site.raise_alarm("gaet"), site.raise_alarm("dead")])
    assert unknown["verdict"] == offline["verdict"] == "unverified"
    assert "unknown; the nearest name is gate" in unknown["reason"]
    assert "offline: connection refused" in offline["reason"]


def test_malformed_alarms_are_counted_and_the_next_is_served(site):
    before = site.ask("status")["counters"].get("malformed_alarms", 0)
    malformed = [b"", b"{", b"[]", b"\xff\xfe", b'{"camera": null}', b"[" * 50_000, b" " * 2**20]
    for payload in malformed:
        site.redis.publish("nightporter:alarms", payload)
    site.redis.xadd("nightporter:alarms", {"other": "field"})
    assert site.verdict_on("gate")["verdict"] == "confirmed"
    assert site.ask("status")["counters"]["malformed_alarms"] == before + len(malformed) + 1


def test_each_alarm_is_handled_once_and_so_are_its_repeats(site):
    def done():
        return site.ask("status")["counters"].get("alarm_tasks", 0)

    site.heard(for_s=4)
    before = done()
    raised = []
    for _ in range(2):  # the alarms of one moment share an analysis
        site.heard(for_s=2)
        raised += [site.raise_alarm("gate") for _ in range(2)]
    site.raise_alarm("gate", id=raised[0])
    site.redis.xadd("nightporter:alarms", {"alarm": json.dumps({"camera": "gate", "id": raised[1]})})
    eventually(lambda: done() >= before + 2)
    assert sorted(it["alarm_id"] for it in site.heard(for_s=1) if it["alarm_id"] in raised) == sorted(raised)
    assert done() == before + 2
    filed = [alarm_id for incident in site.incidents() for alarm_id in incident["alarm_ids"]]
    assert len(filed) == len(set(filed))


def test_tasks_are_published_without_their_video(site):
    with site.redis.pubsub(ignore_subscribe_messages=True) as tasks:
        tasks.subscribe("nightporter:tasks")
        alarm_id = site.raise_alarm("gate")
        message = eventually(lambda: (got := tasks.get_message()) and alarm_id.encode() in got["data"] and got)
    assert json.loads(message["data"])["camera"] == "gate"
    assert len(message["data"]) < 1000


def test_the_alarm_command_prints_the_verdict(site):
    done = site.processes.run("nightporter", "alarm", "nowhere", "--wait")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "unverified")


def test_a_second_coordinator_refuses_to_start(site):
    done = site.processes.run("python", "-m", "agents.coordinator")
    assert (done.returncode, "already running" in done.stderr) == (2, True)


def test_a_cameras_password_is_nowhere(site):
    """F05."""
    site.verdict_on("dead")
    written = [path for path in site.processes.folder.rglob("*") if path.is_file() and path.suffix != ".yaml"]
    site.redis.config_set("rdbcompression", "no")
    stored = [site.redis.dump(key) or b"" for key in site.redis.scan_iter()]
    everything = [*stored, *(path.read_bytes() for path in written), json.dumps(site.ask("status")).encode()]
    assert not any(MARKER.encode() in data for data in everything)
