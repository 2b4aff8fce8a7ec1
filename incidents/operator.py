"""What an operator's commands do."""

from configs.settings import Settings
from configs.sites import schedule_of
from domain.standing import Action, Command, Decisions, Override


def obeyed(decisions: Decisions, command: Command, settings: Settings, now_s: float) -> Decisions:
    if command.action is Action.ACCEPT:
        return decisions.but(accepted_s=decisions.accepted_s | dict.fromkeys(command.cameras, now_s))
    if command.action is Action.SNOOZE:
        return decisions.but(
            snoozed_s=decisions.snoozed_s | dict.fromkeys(command.cameras, now_s + (command.for_s or 0))
        )
    if command.action is Action.DRAW:
        areas = decisions.areas | dict.fromkeys(command.cameras, command.area)
        return decisions.but(areas={camera: area for camera, area in areas.items() if area is not None})
    arming = {camera: override for camera, override in decisions.arming.items() if camera not in command.cameras}
    if command.action is not Action.FOLLOW_SCHEDULE:
        is_armed = command.action is Action.ARM
        for camera in command.cameras:
            until_s = now_s + command.for_s if command.for_s else _until_s(settings, camera, is_armed, now_s)
            arming[camera] = Override(is_armed=is_armed, until_s=until_s)
    return decisions.but(arming=arming)


def _until_s(settings: Settings, camera: str, is_armed: bool, now_s: float) -> float | None:
    """Until the schedule next turns the other way, so that a forgotten `disarm` does not cost every later night."""
    schedule = schedule_of(settings, camera)
    change_s = schedule.next_change_s(now_s) if schedule else None
    if schedule and change_s and schedule.is_armed(change_s) == is_armed:
        return schedule.next_change_s(change_s)
    return change_s
