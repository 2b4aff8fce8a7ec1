import json
import signal
from urllib.parse import urlsplit

import pytest

from tests.rigs.processes import eventually, free_port
from tests.rigs.servers import start_redis
from tests.rigs.site import Site

QUICK = {"deadline_s": 3, "before_s": 1, "after_s": 1}


def test_agents_without_redis_say_how_to_start_it_and_stop_cleanly(processes):
    url = f"redis://:secret-marker@127.0.0.1:{free_port()}/0"
    (processes.folder / "nightporter.yaml").write_text(json.dumps({"redis_url": url, "profile": "objects"}))
    agents = [processes.agent(role) for role in ("event", "worker", "coordinator")]
    for agent, number in zip(agents, (signal.SIGINT, signal.SIGTERM, signal.SIGTERM), strict=True):
        eventually(lambda agent=agent: "`redis-server`" in processes.log(agent), 30)
        agent.send_signal(number)
    assert [agent.wait(10) for agent in agents] == [0, 0, 0]
    assert not any(word in processes.log(agent) for agent in agents for word in ("Traceback", "secret-marker"))


def test_an_agent_alone_names_all_that_is_missing(processes, redis_url):
    event = Site(processes, redis_url).start("event")
    advice = ("No camera", "python -m agents.worker", "python -m agents.coordinator")
    assert eventually(lambda: all(words in processes.log(event) for words in advice))


def test_with_no_worker_an_alarm_is_unverified_by_its_deadline_and_keeps_its_clip(processes, redis_url, staged):
    site = Site(processes, redis_url, cameras={"gate": {"url": staged["gate"]}}, alarms=QUICK)
    site.start("coordinator", "event")
    site.wait_for("coordinator", "event")
    verdict = site.verdict_on("gate")
    assert (verdict["verdict"], "No worker" in verdict["reason"]) == ("unverified", True)
    assert verdict["latency_s"] <= 3
    assert site.incident_with_clip(verdict)["snapshot"]

    site.start("worker")
    assert eventually(lambda: site.incidents(id=verdict["incident_id"], label="person_detected"), 60)
    assert [it["verdict"] for it in site.heard()] == ["unverified"]


def test_an_alarm_outlives_the_coordinator_and_the_system_outlives_redis(processes, redis_url):
    site = Site(processes, redis_url, alarms=QUICK)
    site.redis.xadd("nightporter:alarms", {"alarm": json.dumps({"camera": "gate", "id": "before"})})
    first = site.start("coordinator")
    site.wait_for("coordinator")
    site.redis.xadd("nightporter:alarms", {"alarm": json.dumps({"camera": "gate", "id": "during"})})
    first.kill()
    site.start("coordinator")
    assert {site.verdict_of(alarm_id)["verdict"] for alarm_id in ("before", "during")} == {"unverified"}

    processes.redis.kill()
    processes.redis.wait()
    site = Site(processes, start_redis(processes, urlsplit(redis_url).port), alarms=QUICK)
    site.wait_for("coordinator")
    assert "No event agent" in site.verdict_on("gate")["reason"]


@pytest.mark.parametrize("command", [("python", "-m", "agents.worker"), ("nightporter", "scan", ".")])
def test_a_named_detector_that_is_missing_is_an_error(processes, command, monkeypatch):
    monkeypatch.setenv("NIGHTPORTER_MODELS__DETECTOR", "nowhere.pt")
    monkeypatch.setenv("NIGHTPORTER_REDIS_URL", f"redis://127.0.0.1:{free_port()}")
    done = processes.run(*command)
    assert (done.returncode, "nowhere.pt" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
