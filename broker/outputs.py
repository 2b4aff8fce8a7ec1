"""The public face, outward: verdicts and incidents as JSON on Pub/Sub, and counters."""

from broker.connection import PREFIX, Broker
from domain.incident import Incident
from domain.verdict import Verdict

VERDICTS = f"{PREFIX}verdicts"
INCIDENTS = f"{PREFIX}incidents"
_COUNTERS = f"{PREFIX}counters"


def publish(broker: Broker, news: Verdict | Incident) -> None:
    broker.main.publish(VERDICTS if isinstance(news, Verdict) else INCIDENTS, news.model_dump_json())


def count(broker: Broker, name: str) -> None:
    broker.main.hincrby(_COUNTERS, name)


def counters(broker: Broker) -> dict[str, int]:
    return {name.decode(): int(value) for name, value in sorted(broker.main.hgetall(_COUNTERS).items())}
