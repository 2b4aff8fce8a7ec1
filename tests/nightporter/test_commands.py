import json
import signal

import psutil
import pytest

from tests.rigs.processes import eventually
from tests.rigs.servers import Relay


def test_the_demo_confirms_one_alarm_and_dismisses_another(processes, monkeypatch):
    monkeypatch.delenv("NIGHTPORTER_MODELS__DETECTOR", raising=False)
    done = processes.run("nightporter", "demo", "--check")
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(words in done.stdout for words in ("staged", "confirmed", "dismissed", "up --camera"))
    assert "leaked" not in done.stderr


def test_up_shares_one_connection_restarts_what_dies_and_leaves_nothing_behind(processes, rtsp, staged):
    """F03 too."""

    def status():
        return json.loads(processes.run("nightporter", "status", "--json").stdout)

    def verdict():
        return json.loads(processes.run("nightporter", "alarm", "gate", "--wait").stdout)["verdict"]

    url = rtsp.serve(staged["gate"])
    with Relay(rtsp.port) as relay:
        camera = "gate=" + url.replace(str(rtsp.port), str(relay.port))
        up = processes.start("nightporter", "up", "--camera", camera, "--profile", "objects")
        eventually(lambda: "Ready" in processes.log(up), 120)
        line = next(line for line in processes.log(up).splitlines() if "redis-cli" in line)
        assert int(processes.run("sh", "-c", line).stdout) > 0
        eventually(lambda: status()["counters"].get("confirmed_alarms"))
        assert processes.run("nightporter", "up").returncode == 2

        children = psutil.Process(up.pid).children()
        killed = [child for child in children if {"agents.worker", "agents.coordinator"} & set(child.cmdline())]
        killed += [child for child in children if "redis" in child.name()]
        for child in killed:
            child.kill()
        eventually(lambda: processes.log(up).count("started again") == len(killed) == 4 and status()["ready"], 60)
        assert (verdict(), relay.connections) == ("confirmed", 1)

        children = psutil.Process(up.pid).children()
        up.send_signal(signal.SIGINT)
        assert up.wait(10) == 0
    assert not any(child.is_running() for child in children)
    assert "Traceback" not in processes.log(up)
    assert "person_detected" in processes.run("nightporter", "incidents").stdout


@pytest.mark.parametrize("command", ["nightporter up", "nightporter status", "python -m agents.event"])
def test_a_settings_error_names_the_key_and_the_file(processes, command):
    (processes.folder / "nightporter.yaml").write_text("camras: {}\n")
    done = processes.run(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "nightporter.yaml: camras: unknown key; the nearest valid one is `cameras`.\n"


def test_importing_the_packages_loads_no_model_and_help_imports_next_to_nothing(processes):
    code = "import sys, {}; print(sorted({{'torch', 'transformers', 'ultralytics', {}}} & set(sys.modules)))"
    agents = processes.run("python", "-c", code.format("agents.event, agents.coordinator, agents.worker", ""))
    cli = processes.run("python", "-c", code.format("nightporter.cli", "'pydantic', 'numpy', 'redis'"))
    assert agents.stdout == cli.stdout == "[]\n"
