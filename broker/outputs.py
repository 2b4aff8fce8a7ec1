"""The public face, outward: verdicts and incidents as JSON on Pub/Sub, and counters."""

from collections import Counter
from collections.abc import Sequence

from broker.connection import PREFIX, Broker
from broker.video import VIDEO_TTL_S
from domain.alarm import Alarm, alarm_key
from domain.incident import Incident
from domain.verdict import Verdict

VERDICTS = f"{PREFIX}verdicts"
INCIDENTS = f"{PREFIX}incidents"
COUNTERS = f"{PREFIX}counters"
_JUDGED = f"{PREFIX}judged:"


def publish(broker: Broker, incidents: Sequence[Incident], verdicts: Sequence[Verdict]) -> None:
    pipeline = broker.main.pipeline(transaction=False)
    for channel, news in ((INCIDENTS, incidents), (VERDICTS, verdicts)):
        for each in news:
            pipeline.publish(channel, each.model_dump_json())
    for verdict, number in Counter(it.verdict for it in verdicts).items():
        pipeline.hincrby(COUNTERS, f"{verdict}_alarms", number)
    for each in verdicts:
        pipeline.set(_JUDGED + alarm_key(each.camera, each.alarm_id), "", ex=VIDEO_TTL_S)
    pipeline.execute()


def have_verdicts(broker: Broker, alarms: Sequence[Alarm]) -> bool:
    return broker.main.exists(*(_JUDGED + alarm.key for alarm in alarms)) == len(alarms)


def count(broker: Broker, name: str) -> None:
    broker.main.hincrby(COUNTERS, name)


def counters(broker: Broker) -> dict[str, int]:
    return {name.decode(): int(value) for name, value in sorted(broker.main.hgetall(COUNTERS).items())}
