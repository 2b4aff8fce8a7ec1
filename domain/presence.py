"""What each running process says of itself."""

from enum import StrEnum

from domain.value import Message, Value


class Role(StrEnum):
    EVENT = "event"
    WORKER = "worker"
    COORDINATOR = "coordinator"


class Queue(StrEnum):
    FAST = "fast"
    SEMANTIC = "semantic"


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
    cameras: dict[str, CameraStatus] = {}
    """An event agent's."""
