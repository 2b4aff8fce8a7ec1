"""`nightporter arm`, `disarm`, `snooze` and `accept`."""

import re
from datetime import datetime

from redis import RedisError

from broker.addresses import addresses
from broker.connection import Broker
from broker.presence import present
from broker.standing import have_obeyed
from configs.settings import Settings
from domain.errors import NightporterError, SettingsError
from domain.standing import Action, Command, Standing
from nightporter.terminal import plain

_UNITS_S = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def order(settings: Settings, action: str, names: list[str], duration: str | None) -> None:
    broker = Broker(addresses(settings))
    try:
        known = [*settings.cameras, *(name for process in present(broker) for name in process.cameras)]
        command = Command(action=Action(action), cameras=_cameras(settings, known, names), for_s=_seconds(duration))
        standing = have_obeyed(broker, command)
    except RedisError as error:
        raise NightporterError(broker.how_to_start(error)) from None
    for camera in command.cameras:
        print(plain(f"{camera}: {_outcome(command, standing, camera)}."))


def _cameras(settings: Settings, known: list[str], names: list[str]) -> tuple[str, ...]:
    cameras = [] if names else known
    for name in names:
        meant = [name] if name in known else [key for key, camera in settings.cameras.items() if camera.site == name]
        if not meant:
            raise SettingsError(plain(f"There is no camera or site named {name}."))
        cameras += meant
    if not cameras:
        raise SettingsError("No camera is set up.")
    return tuple(dict.fromkeys(cameras))


def _seconds(duration: str | None) -> float | None:
    if duration is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,4}(?:\.\d+)?)\s*([smhd])(?:ec|in|our|ay)?s?\s*", duration.lower())
    if not match or not float(match[1]):
        raise SettingsError("--for: give a length with its unit, such as 45m, 2h or 3d.")
    return float(match[1]) * _UNITS_S[match[2]]


def _outcome(command: Command, standing: Standing, camera: str) -> str:
    if command.action is Action.ACCEPT:
        return "what it shows now is its view"
    if command.action is Action.SNOOZE:
        return "its notifications are held back" if command.for_s else "no longer snoozed"
    if (override := standing.decisions.arming.get(camera)) is None:
        return "follows its schedule"
    until = f"{datetime.fromtimestamp(override.until_s).astimezone():%a %d %b %H:%M %Z}" if override.until_s else None
    return f"{'armed' if override.is_armed else 'disarmed'} until {until or 'further notice'}"
