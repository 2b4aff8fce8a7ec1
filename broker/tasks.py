"""Tasks on their way to workers, and findings on their way to the coordinator."""

from typing import Annotated, Any, cast

from pydantic import Field

from broker.codec import decode, encode
from broker.connection import PREFIX, Broker
from broker.outputs import count
from broker.streams import Entry
from broker.video import VIDEO_TTL_S
from domain.task import Finding, Recording, Task, TaskKind

TASKS_CHANNEL = f"{PREFIX}tasks"
REPORTS = f"{PREFIX}findings"

GLANCES, ALARM_CLIPS, REVIEWS, WATCHES, SEMANTIC_ALARMS, SEMANTIC_WATCHES = TASK_STREAMS = tuple(
    f"{PREFIX}queue:{name}" for name in ("glance", "alarm", "review", "watch", "semantic-alarm", "semantic-watch")
)

DEAD_LETTERS = f"{PREFIX}dead"
MAX_REPORTS = 100_000

Report = Finding | Recording


def send_task(broker: Broker, task: Task) -> None:
    stream = {
        TaskKind.GLANCE: GLANCES,
        TaskKind.ALARM: REVIEWS if task.is_review else ALARM_CLIPS,
        TaskKind.HEALTH: GLANCES,
        TaskKind.WATCH: WATCHES,
        TaskKind.SEMANTIC: SEMANTIC_ALARMS if task.alarm and not task.is_review else SEMANTIC_WATCHES,
    }[task.kind]
    pipeline = broker.main.pipeline(transaction=False)
    # A task is worth nothing once its video has expired, so a queue that nobody serves stays bounded.
    pipeline.xadd(stream, {"data": encode(task)}, minid=round((broker.now_s() - VIDEO_TTL_S) * 1000))
    if stream != REVIEWS:  # it has been shown once
        pipeline.publish(TASKS_CHANNEL, task.model_dump_json(include={"version", "id", "kind", "camera", "alarm"}))
    pipeline.execute()


def bury(broker: Broker, entry: Entry) -> None:
    broker.main.xadd(DEAD_LETTERS, entry.fields | {b"queue": entry.stream.encode()}, maxlen=1000)
    count(broker, "dead_tasks")


def task_in(entry: Entry) -> Task:
    return decode(Task, entry.fields.get(b"data", b""))


def send_report(broker: Broker, report: Report) -> None:
    """With no coordinator to read them, the watch's reports must not fill Redis. The alarms' are bounded with them."""
    if report.alarm is None and broker.main.xlen(REPORTS) >= MAX_REPORTS:
        count(broker, "shed_findings")
    else:
        broker.main.xadd(REPORTS, {"data": encode(report)})


def report_in(entry: Entry) -> Report:
    return decode(_REPORT, entry.fields.get(b"data", b""))


def queue_lengths(broker: Broker) -> dict[str, int]:
    return {stream.rpartition(":")[2]: broker.main.xlen(stream) for stream in TASK_STREAMS}


_REPORT = cast(type[Report], cast(Any, Annotated[Report, Field(discriminator="kind")]))
