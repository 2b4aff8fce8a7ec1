"""What a running system lacks, in words that say how to mend it."""

import difflib
from collections.abc import Sequence

from configs.settings import Settings
from domain.alarm import Alarm
from domain.presence import Presence, Queue, Role

GRACE_S = 2.0
"""Processes that are started together need a moment to find each other."""
_ADVICE = {
    "event agent": "No event agent is running. Start one with `python -m agents.event`.",
    "worker": "No worker is running, so alarms are unverified. Start one with `python -m agents.worker`.",
    "semantic worker": "No worker runs Stage III. Start one with `python -m agents.worker --queues semantic`.",
    "coordinator": "No coordinator is running, so there are no verdicts. Start it with `python -m agents.coordinator`.",
    "monitor": "No monitor is running, so a blind camera goes unreported. Start it with `python -m agents.monitor`.",
}
_NO_CAMERA = "No camera is set up. Add one under `cameras:` in the settings, or try `nightporter demo`."


def absent_roles(everyone: Sequence[Presence], settings: Settings) -> list[str]:
    roles = {process.role for process in everyone}
    queues = {queue for process in everyone for queue in process.serves}
    is_there = {
        "event agent": Role.EVENT in roles,
        "worker": Queue.FAST in queues,
        "semantic worker": queues != {Queue.FAST} or not settings.semantic.enabled,
        "coordinator": Role.COORDINATOR in roles,
        "monitor": Role.MONITOR in roles,
    }
    return [role for role in _ADVICE if not is_there[role]]


def missing(everyone: Sequence[Presence], settings: Settings) -> list[str]:
    has_cameras = settings.cameras or any(process.offers for process in everyone)
    return [*([] if has_cameras else [_NO_CAMERA]), *(_ADVICE[role] for role in absent_roles(everyone, settings))]


def why_no_answer(alarm: Alarm, everyone: Sequence[Presence]) -> str:
    cameras = {name for process in everyone for name in process.cameras}
    if not everyone:
        return "Nightporter or its Redis was down, so the video was not checked."
    if not any(process.role is Role.EVENT for process in everyone):
        return "No event agent is running, so there was no video to check."
    if alarm.camera not in cameras and any(alarm.camera in process.offers for process in everyone):
        return "The camera was passing from one event agent to another, so there was no video to check."
    if alarm.camera not in cameras:
        alike = difflib.get_close_matches(alarm.camera.lower(), cameras, n=1)
        return f"The camera {alarm.camera} is unknown" + (f"; the nearest name is {alike[0]}." if alike else ".")
    if not any(Queue.FAST in process.serves for process in everyone):
        return "No worker is running, so the video was not checked."
    if not any(Queue.FAST in process.queues for process in everyone):
        return "The worker was still loading its models, so the video was not checked."
    return "No worker answered by the deadline."


class Notices:
    """Says each problem once, when it has lasted a moment."""

    def __init__(self) -> None:
        self._due_s: dict[str, float] = {}

    def due(self, problems: Sequence[str], now_s: float) -> list[str]:
        self._due_s = {problem: self._due_s.get(problem, now_s + GRACE_S) for problem in problems}
        due = [problem for problem, due_s in self._due_s.items() if due_s <= now_s]
        self._due_s.update(dict.fromkeys(due, float("inf")))
        return due
