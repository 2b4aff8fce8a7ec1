"""The state of a running system, as seen from outside it."""

from redis import RedisError

from agents.needs import missing
from broker.connection import Broker
from broker.lessons import progress, subject_of
from broker.outputs import counters
from broker.presence import present
from broker.standing import standing_in
from broker.tasks import queue_lengths
from configs.settings import Settings
from configs.sites import is_armed
from domain.labels import SYSTEM
from domain.presence import MIN_PICTURES, CameraStatus, Light, Presence, Queue, Role
from domain.value import Value


class Learning(Value):
    pictures: int
    needed: int = MIN_PICTURES
    fits: int


class CameraOverview(CameraStatus):
    is_armed: bool
    faults: tuple[str, ...]
    autoencoder: dict[Light, Learning]


class Overview(Value):
    ready: bool = False
    problems: list[str]
    cameras: dict[str, CameraOverview] = {}
    faults: tuple[str, ...] = ()
    """Of the system itself."""
    clock_offsets_s: dict[str, float] = {}
    sources: dict[str, str] = {}
    """Each source of alarms: `ok`, or what is wrong."""
    processes: list[Presence] = []
    queues: dict[str, int] = {}
    counters: dict[str, int] = {}


def overview(broker: Broker, settings: Settings) -> Overview:
    try:
        return _overview(broker, settings)
    except RedisError as error:
        return Overview(problems=[broker.how_to_start(error)])


def _overview(broker: Broker, settings: Settings) -> Overview:
    everyone, standing = present(broker), standing_in(broker)
    cameras = {
        name: CameraOverview(
            **dict(camera),
            is_armed=is_armed(settings, standing.decisions, name, broker.now_s()),
            faults=standing.faults.get(name, ()),
            autoencoder={light: Learning(**progress(broker, subject_of(name, light))._asdict()) for light in Light},
        )
        for process in everyone
        for name, camera in process.cameras.items()
    }
    return Overview(
        ready=_is_ready(everyone) and all(camera.is_ready for camera in cameras.values()),
        problems=[*missing(everyone, settings), *(process.problem for process in everyone if process.problem)],
        cameras=cameras,
        faults=standing.faults.get(SYSTEM, ()),
        clock_offsets_s=standing.clock_offsets_s,
        sources={name: problem or "ok" for process in everyone for name, problem in process.sources.items()},
        processes=everyone,
        queues=queue_lengths(broker),
        counters=counters(broker),
    )


def _is_ready(everyone: list[Presence]) -> bool:
    return (
        {process.role for process in everyone} >= {Role.EVENT, Role.COORDINATOR}
        and any(Queue.FAST in process.queues for process in everyone)
        and all(process.is_ready for process in everyone)
        and {name for it in everyone for name in it.offers} <= {name for it in everyone for name in it.cameras}
    )
