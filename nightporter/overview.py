"""The state of a running system, as seen from outside it."""

from redis import RedisError

from agents.needs import missing
from broker.connection import Broker
from broker.outputs import counters
from broker.presence import present
from broker.tasks import queue_lengths
from configs.settings import Settings
from domain.presence import CameraStatus, Presence, Queue, Role
from domain.value import Value


class Overview(Value):
    ready: bool = False
    problems: list[str]
    cameras: dict[str, CameraStatus] = {}
    processes: list[Presence] = []
    queues: dict[str, int] = {}
    counters: dict[str, int] = {}


def overview(broker: Broker, settings: Settings) -> Overview:
    try:
        everyone, queues, counted = present(broker), queue_lengths(broker), counters(broker)
    except RedisError as error:
        return Overview(problems=[broker.how_to_start(error)])
    cameras = {name: camera for process in everyone for name, camera in process.cameras.items()}
    return Overview(
        ready=_is_ready(everyone) and all(camera.is_ready for camera in cameras.values()),
        problems=[*missing(everyone, settings), *(process.problem for process in everyone if process.problem)],
        cameras=cameras,
        processes=everyone,
        queues=queues,
        counters=counted,
    )


def _is_ready(everyone: list[Presence]) -> bool:
    return (
        {process.role for process in everyone} >= {Role.EVENT, Role.COORDINATOR}
        and any(Queue.FAST in process.queues for process in everyone)
        and all(process.is_ready for process in everyone)
    )
