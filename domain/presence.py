"""What each running process says of itself."""

from enum import StrEnum

from domain.value import Message, Value

MIN_PICTURES = 30
"""Ordinary pictures under one light, before an autoencoder is fitted to them."""


class Role(StrEnum):
    EVENT = "event"
    MONITOR = "monitor"
    WORKER = "worker"
    COORDINATOR = "coordinator"
    DASHBOARD = "dashboard"

    @property
    def module(self) -> str:
        return self.value if self is Role.DASHBOARD else f"agents.{self}"


class Queue(StrEnum):
    FAST = "fast"
    SEMANTIC = "semantic"


class Light(StrEnum):
    DAY = "day"
    NIGHT = "night"


class Link(StrEnum):
    """The state of the connection to a camera."""

    CONNECTING = "connecting"
    WAITING_FOR_KEYFRAME = "waiting_for_keyframe"
    ONLINE = "online"
    OFFLINE = "offline"


class CameraStatus(Value):
    link: Link
    problem: str | None = None
    is_ready: bool = False
    """It has its pre-roll and has been looked at for long enough to form a background, or it is offline."""
    gop_s: float | None = None
    """From one keyframe to the next."""
    shed_s: float = 0.0
    """Video with movement in it that was not watched, because the workers were behind."""


class Presence(Message):
    name: str
    role: Role
    pid: int
    is_ready: bool = False
    serves: tuple[Queue, ...] = ()
    """A worker's: the queues that it was started for."""
    queues: tuple[Queue, ...] = ()
    """Those of them whose models are loaded."""
    problem: str | None = None
    sources: dict[str, str | None] = {}
    """The coordinator's sources of alarms, each with what is wrong with it."""
    offers: tuple[str, ...] = ()
    """The cameras that an event agent could hold."""
    cameras: dict[str, CameraStatus] = {}
    """Those that it does hold."""
