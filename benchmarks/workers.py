"""Throughput from 1 to 16 workers, with a fixed delay in place of the models: python -m benchmarks.workers"""

import tempfile
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from agents import worker
from agents.process import options, run
from broker.addresses import Addresses
from broker.connection import Broker
from broker.tasks import REPORTS, send_report, send_task
from domain.assessment import Assessment
from domain.presence import Queue, Role
from domain.task import Task, TaskKind
from domain.video import ClipRef, Span
from tests.rigs.processes import Processes, eventually
from tests.rigs.servers import start_redis
from tests.rigs.site import Site

DELAY_S = 0.1
TASKS_EACH = 40


def be_a_worker() -> None:
    def do(broker: Broker, task: Task) -> None:
        time.sleep(DELAY_S)
        send_report(broker, task.finding(Assessment()))

    worker.FastWork = lambda process: SimpleNamespace(do=partial(do, process.broker))
    run(Role.WORKER, options(Role.WORKER, "").parse_args([]), partial(worker.Worker, queue=Queue.FAST))


def main(processes: Processes) -> None:
    site = Site(processes, start_redis(processes, durable=True))
    broker, one_hz = Broker(Addresses(site.redis_url, site.redis_url)), None
    task = Task(kind=TaskKind.ALARM, camera="gate", video=(ClipRef(chunks=(), span=Span(0, 1)),))
    for workers in (1, 2, 4, 8, 16):
        for _ in range(workers - workers // 2):
            processes.start(
                "python",
                "-c",
                f"import sys; sys.path[0] = {str(Path.cwd())!r}; import benchmarks.workers as it; it.be_a_worker()",
            )
        eventually(lambda workers=workers: sum(it.is_ready for it in site.overview().processes) == workers, 90)
        site.redis.delete(REPORTS)
        started_s = time.monotonic()
        for _ in range(TASKS_EACH * workers):
            send_task(broker, task)
        eventually(lambda workers=workers: site.redis.xlen(REPORTS) == TASKS_EACH * workers, 60)
        rate_hz = TASKS_EACH * workers / (time.monotonic() - started_s)
        one_hz = one_hz or rate_hz
        print(
            f"{workers} workers: {rate_hz:.1f} tasks a second, {rate_hz / one_hz / workers:.0%} of linear", flush=True
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
        main(started)
