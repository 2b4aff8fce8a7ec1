"""Takes tasks from Redis and runs the cascade on them."""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial

import structlog
from redis import RedisError

from agents.fast_work import FastWork
from agents.process import Process, options, run
from agents.semantic_work import SemanticWork
from broker import tasks
from broker.outputs import count
from broker.streams import Consumer, Entry
from domain.assessment import Assessment
from domain.errors import MessageError, NightporterError, SettingsError
from domain.presence import Queue, Role
from domain.task import Task, TaskKind
from models.device import choose_device

log = structlog.get_logger()

GROUP = "workers"
INHERIT_EVERY_S = 1.0
SEMANTIC_NICENESS = 10
MAX_DEATHS = 3
WATCHES_AT_ONCE = {"cpu": 1, "cuda": 8}
"""A GPU takes several cameras' pictures in one batch."""

Work = Callable[[Task], None]


class Worker:
    def __init__(self, process: Process, queue: Queue | None) -> None:
        if queue is Queue.SEMANTIC and not process.settings.semantic.enabled:
            raise SettingsError(
                "--queues semantic: these settings turn Stage III off, so there would be nothing to do."
            )
        self._process = process
        self._loaded: list[Queue] = []
        self._semantic: SemanticWork | None = None
        serves = [queue] if queue else list(Queue) if process.settings.semantic.enabled else [Queue.FAST]
        process.describe = lambda: {
            "is_ready": self._loaded == serves,
            "serves": serves,
            "queues": self._loaded,
            "problem": self._semantic and self._semantic.problem,
        }
        if queue is Queue.SEMANTIC:
            os.nice(SEMANTIC_NICENESS)
        process.keep(partial(self._load, serves))

    def _load(self, serves: Sequence[Queue]) -> None:
        if Queue.FAST in serves and Queue.FAST not in self._loaded:
            fast = FastWork(self._process)
            watches = WATCHES_AT_ONCE[choose_device(self._process.settings.models.device)]
            # Each lane has a thread, so that a glance never waits for a clip, nor a clip for the watch.
            lanes = [tasks.GLANCES], [tasks.ALARM_CLIPS, tasks.REVIEWS], *[[tasks.WATCHES]] * watches
            self._open(Queue.FAST, fast.do, *lanes)
        if Queue.SEMANTIC in serves:
            self._semantic = semantic = SemanticWork(self._process)
            self._open(Queue.SEMANTIC, semantic.do, [tasks.SEMANTIC_ALARMS, tasks.SEMANTIC_WATCHES])

    def _open(self, queue: Queue, work: Work, *lanes: Sequence[str]) -> None:
        for streams in lanes:
            self._process.keep(partial(self._serve, streams, work))
        self._loaded.append(queue)
        log.info("The models are loaded.", queue=queue.value)

    def _serve(self, streams: Sequence[str], work: Work) -> None:
        process = self._process
        consumer = Consumer(process.broker, GROUP, process.name, streams)
        consumer.join()
        entries, inherit_s = consumer.unfinished(), 0.0
        while not process.stop.is_set():
            for entry in entries:
                self._do(entry, work)
                consumer.finish([entry])
            entries = []
            if process.everyone and time.monotonic() >= inherit_s:
                inherit_s = time.monotonic() + INHERIT_EVERY_S
                for entry, deaths in consumer.inherit({other.name for other in process.everyone}):
                    if deaths < MAX_DEATHS:
                        entries.append(entry)
                    else:
                        tasks.bury(process.broker, entry)
                        self._do(entry, _give_up)
                        consumer.finish([entry])
            entries = entries or consumer.read_by_precedence(wait_s=1)

    def _do(self, entry: Entry, work: Work) -> None:
        broker = self._process.broker
        try:
            task = tasks.task_in(entry)
        except MessageError as error:
            log.warning("A task was dropped.", cause=str(error))
            return
        try:
            work(task)
            count(broker, "review_tasks" if task.is_review else f"{task.kind}_tasks")
        except RedisError:
            raise
        except Exception as error:
            is_known = isinstance(error, NightporterError)
            log.error(
                "A task failed.", camera=task.camera, kind=task.kind.value, cause=str(error), exc_info=not is_known
            )
            count(broker, "failed_tasks")
            if task.so_far and (task.alarm or task.kind is TaskKind.HEALTH):
                tasks.send_report(broker, task.so_far.but(is_final=True))
            elif task.kind is TaskKind.ALARM:
                cause = str(error).rstrip(".") if is_known else type(error).__name__
                tasks.send_report(broker, task.finding(Assessment(reason=f"The check failed: {cause}.")))


def _give_up(task: Task) -> None:
    raise NightporterError(f"{MAX_DEATHS} workers have died on this task")


if __name__ == "__main__":
    parser = options(Role.WORKER, __doc__)
    parser.add_argument("--queues", type=Queue, choices=list(Queue), help="keep to one queue, and to its models")
    arguments = parser.parse_args()
    run(Role.WORKER, arguments, partial(Worker, queue=arguments.queues))
