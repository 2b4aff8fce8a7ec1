"""Whatever dies."""

import json
import sqlite3
import time

import psutil
import pytest

from agents.overview import CameraOverview, Overview
from agents.strain import Strain
from benchmarks import chaos
from broker import tasks
from broker.alarms import ALARMS, MAX_ENTRIES, append_alarm
from broker.outputs import counters, publish
from broker.standing import standing_in
from broker.streams import Consumer, entries_of
from cameras.lookout import Lookout
from cameras.source import open_source
from domain.alarm import Alarm
from domain.errors import OverloadError, VideoError
from domain.pace import Pace
from domain.rules import Area
from domain.task import Task, TaskKind
from domain.verdict import Verdict
from domain.video import ClipRef, Span
from tests.rigs.film import LAKESIDE, film, with_figure
from tests.rigs.processes import eventually, free_port
from tests.rigs.servers import start_redis
from tests.rigs.site import Site


def test_a_short_storm_loses_nothing(processes, staged):
    losses, happened = chaos.run(processes, staged, alarms=400, seed=1)
    assert losses == dict.fromkeys(losses, 0)
    assert sum(name.endswith("killed") for name in happened) >= 3


def test_an_alarm_that_waits_for_its_verdict_overtakes_those_that_have_one(processes, redis_url, broker):
    site, video = Site(processes, redis_url), [ClipRef(chunks=(), span=Span(0, 1))]
    old, late, fresh = (Alarm(id=name, camera="gate", time_s=0, arrived_s=0) for name in ("old", "late", "fresh"))
    said = {
        "camera": "gate",
        "verdict": "unverified",
        "reason": "",
        "stage": "gate",
        "label": "unknown",
        "latency_s": 9,
    }
    publish(broker, [], [Verdict(alarm_id=it.id, incident_id="any", **said) for it in (old, late)])
    for alarm, *repeats in ([old], [late, fresh]):
        tasks.send_task(broker, Task(kind=TaskKind.ALARM, camera="gate", alarm=alarm, repeats=repeats, video=video))
    site.start("worker")
    eventually(lambda: broker.main.xlen(tasks.REPORTS) == 2, 60)
    reports = entries_of([(b"", broker.main.xrange(tasks.REPORTS))])
    assert [tasks.report_in(it).alarm.id for it in reports] == ["late", "old"]


def test_a_task_that_kills_its_workers_is_buried_with_a_verdict(processes, redis_url, broker):
    site = Site(processes, redis_url, alarms={"deadline_s": 120})
    alarm = Alarm(id="deadly", camera="gate", time_s=time.time(), arrived_s=time.time())
    tasks.send_task(
        broker, Task(kind=TaskKind.ALARM, camera="gate", alarm=alarm, video=[ClipRef(chunks=(), span=Span(0, 1))])
    )
    first, *heirs = (Consumer(broker, "workers", name, [tasks.ALARM_CLIPS]) for name in "abc")
    first.join()
    assert first.read(0.1)
    for heir in heirs:
        eventually(lambda heir=heir: heir.inherit(()))
    site.start("coordinator", "worker")
    assert "3 workers have died" in site.verdict_of("deadly", 60)["reason"]
    assert broker.main.xlen(tasks.DEAD_LETTERS) == 1


def test_event_agents_share_the_cameras_and_take_over_from_a_dead_one(processes, redis_url, staged):
    site = Site(processes, redis_url, cameras={name: {"url": staged["yard"]} for name in "abcd"})

    def shares():
        return sorted(len(it.cameras) for it in site.overview().processes)

    first = site.start("event")
    eventually(lambda: shares() == [4])
    site.start("event")
    eventually(lambda: shares() == [2, 2], 30)
    first.kill()
    eventually(lambda: shares() == [4], 20)


def test_a_second_coordinator_on_other_data_refuses_to_start(processes, redis_url, monkeypatch):
    site = Site(processes, redis_url)
    site.start("coordinator")
    site.wait_for("coordinator")
    monkeypatch.setenv("NIGHTPORTER_DATA_DIR", "elsewhere")
    second = processes.run("python", "-m", "agents.coordinator")
    assert (second.returncode, "already running on this Redis" in second.stderr) == (2, True)


def test_alarms_get_verdicts_while_the_video_server_is_down(processes, redis_url):
    nowhere = f"redis://127.0.0.1:{free_port()}/0"
    site = Site(processes, redis_url, video_redis_url=nowhere, alarms={"deadline_s": 2, "after_s": 1})
    site.start("coordinator")
    eventually(lambda: site.redis.pubsub_numsub(ALARMS)[0][1])
    assert site.verdict_on("gate")["verdict"] == "unverified"


def test_past_the_limit_alarms_are_refused_loudly(broker):
    broker.main.eval(f"for i = 1, {MAX_ENTRIES} do redis.call('XADD', KEYS[1], '*', 'alarm', '{{}}') end", 1, ALARMS)
    strain = Strain()
    assert strain.trouble(Overview(problems=[]), 0) is None
    with pytest.raises(OverloadError):
        append_alarm(broker, b"{}")
    assert "refused" in strain.trouble(Overview(problems=[], counters=counters(broker)), 5)


def test_with_slow_workers_the_watch_keeps_to_the_present_and_says_what_it_shed():
    """F12."""
    lookout, strain, troubles = Lookout(Area()), Strain(), []
    for picture in film(lambda time_s: with_figure(LAKESIDE, time_s % 8 / 8), 61, rate_hz=1):
        lookout.look(picture)
        if picture.time_s % 10 == 0 < picture.time_s:
            assert lookout.take(Pace.CALM) == (picture.time_s - 4.5, picture.time_s)
            camera = CameraOverview(link="online", shed_s=lookout.shed_s, is_armed=True, faults=(), autoencoder={})
            troubles.append(strain.trouble(Overview(ready=True, problems=[], cameras={"gate": camera}), picture.time_s))
    assert (lookout.shed_s, troubles[0], "not watched" in troubles[-1]) == (33, None, True)


def test_reconnecting_leaks_nothing(rtsp, staged):
    """F13."""
    url, me, usage = rtsp.serve(staged["yard"], "gate").replace("/gate", "/absent"), psutil.Process(), []
    for attempt in range(500):
        with pytest.raises(VideoError), open_source(url):
            pass
        with open_source(staged["yard"]):
            usage += [(me.num_fds(), me.num_threads(), me.memory_info().rss)] * (attempt in (50, 499))
    assert all(later <= earlier + slack for earlier, later, slack in zip(*usage, (2, 2, 20e6), strict=True))


def test_a_backup_brings_everything_back_and_losing_redis_loses_no_decision(processes, redis_url, broker, staged):
    """And F27."""
    site = Site(processes, redis_url, cameras={"gate": {"url": staged["gate"]}})
    running = site.start("coordinator", "event", "worker", "dashboard")
    site.wait_until_ready()
    site.wait_for("dashboard")
    incident = site.incident_with_clip(site.verdict_on("gate"))
    site.http.post(f"/api/incidents/{incident['id']}/mark", json={"mark": "real"})
    site.http.post("/api/cameras/area", json={"camera": "gate", "masks": [[[0, 0], [0.1, 0], [0, 0.1]]]})
    site.redis.flushall()
    eventually(lambda: standing_in(broker).decisions.areas)
    assert site.verdict_on("gate")
    site.redis.hset("nightporter:memory:entries:one", "id", b"\xff")
    assert processes.run("nightporter", "backup", "b.zip").returncode == 0
    assert "Stop it first" in processes.run("nightporter", "restore", "b.zip").stderr
    for process in running:
        process.kill()
    other = Site(processes, start_redis(processes), data_dir="other")
    assert processes.run("nightporter", "restore", "nightporter.yaml").returncode == 2
    assert processes.run("nightporter", "restore", "b.zip").returncode == 0
    assert other.incidents(id=incident["id"])[0]["mark"] == "real"
    assert (processes.folder / "other" / incident["clip"]).read_bytes() == (
        site.data_dir / incident["clip"]
    ).read_bytes()
    assert other.redis.hget("nightporter:memory:entries:one", "id") == b"\xff"
    (decisions,) = (
        sqlite3.connect(processes.folder / "other/nightporter.db").execute("SELECT body FROM decisions").fetchone()
    )
    assert json.loads(decisions)["areas"]["gate"]["masks"]
