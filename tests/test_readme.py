"""Follows the README's sequence for separate processes, as it is printed. Only the camera's address differs."""

import json
import re
from pathlib import Path

import pytest

from tests.rigs.processes import eventually, is_open
from tests.rigs.video import playable_s

SECTION = (Path(__file__).parents[1] / "README.md").read_text().partition("## Separate processes")[2]
SETTINGS, COMMANDS = re.findall(r"```(?:yaml|sh)\n(.*?)```", SECTION, re.DOTALL)[:2]


def test_separate_processes_confirm_a_person_once_and_dismiss_an_empty_hall(processes, rtsp, ffmpeg, shared):
    if is_open(6379):
        pytest.skip("another Redis has the usual port")
    footage = shared / "footage/fixed_camera"
    visitor = ffmpeg(footage / "intel_one-by-one-person-detection.mp4", "in.mp4", "-ss", "32", "-t", "8", "-c", "copy")
    # This stretch is one picture, repeated. Without a sensor's noise it is rightly called frozen if the start is slow.
    alive = "-vf", "noise=alls=6:allf=t", "-g", "12"
    hall = ffmpeg(footage / "frigate_hall_1.mp4", "hall.mp4", "-ss", "48.8", "-t", "30", *alive)
    settings = re.sub(r"rtsp://\S+", rtsp.serve(visitor), SETTINGS) + f"  hall:\n    url: {rtsp.serve(hall, 'hall')}\n"
    (processes.folder / "nightporter.yaml").write_text(settings)
    (processes.folder / ".venv").symlink_to(Path(__file__).parents[1] / ".venv")

    shell = processes.start("bash", "-e", "-c", COMMANDS)
    assert shell.wait(250) == 0
    processes.run("redis-cli", "PUBLISH", "nightporter:alarms", '{"camera":"hall"}')

    def verdicts():
        return [json.loads(line) for line in processes.log(shell).splitlines() if line.startswith('{"version"')]

    eventually(lambda: len(verdicts()) >= 2)
    assert [(it["camera"], it["verdict"]) for it in verdicts()] == [("gate", "confirmed"), ("hall", "dismissed")]
    listed = json.loads(processes.run("nightporter", "incidents", "--json").stdout)["items"]
    (incident,) = [it for it in listed if it["camera"] == "gate" and it["alarm_ids"]]
    assert (incident["label"], len(incident["alarm_ids"])) == ("person_detected", 1)
    assert playable_s(processes.folder / "data" / incident["clip"]) > 1.5
    status = json.loads(processes.run("nightporter", "status", "--json").stdout)
    assert [process["role"] for process in status["processes"]].count("worker") == 2
    assert status["counters"]["alarm_tasks"] == 2
