"""The alarm stream, where every input appends, and the channel of the same name."""

from broker.connection import PREFIX, Broker
from broker.streams import Entry, entries_of
from domain.alarm import Alarm
from domain.errors import MessageError

ALARMS = f"{PREFIX}alarms"
KEEP_S = 600
"""How long an entry stays after the coordinator has stored it, and how long event agents remember an alarm's id."""


def append_alarm(broker: Broker, payload: bytes, heard_s: float | None = None) -> None:
    """`heard_s` is for an alarm that arrived a while before it could be appended."""
    broker.main.xadd(ALARMS, {"alarm": payload} | ({} if heard_s is None else {"heard_s": str(heard_s).encode()}))


def alarm_in(entry: Entry) -> Alarm:
    if b"alarm" not in entry.fields:
        raise MessageError("An entry of the alarm stream needs a field named `alarm`.")
    try:
        arrived_s = min(entry.time_s, float(entry.fields.get(b"heard_s", entry.time_s)))
    except ValueError:
        arrived_s = entry.time_s
    return Alarm.parse(entry.fields[b"alarm"], default_id=entry.id, arrived_s=arrived_s)


def alarms_after(broker: Broker, entry_id: str, wait_s: float) -> list[Entry]:
    """Every event agent reads all of them, and keeps those for its own cameras."""
    return entries_of(broker.main.xread({ALARMS: entry_id}, count=100, block=max(1, round(wait_s * 1000))))


def claim(broker: Broker, alarm: Alarm) -> bool:
    """True for the first event agent to ask about this alarm, and False for repeats."""
    return bool(broker.main.set(f"{PREFIX}claimed:{alarm.key}", 1, nx=True, ex=KEEP_S))


def trim_alarms(broker: Broker, group: str) -> None:
    """Drops old entries, but none that the group has yet to acknowledge."""
    last_read = next(g for g in broker.main.xinfo_groups(ALARMS) if g["name"].decode() == group)["last-delivered-id"]
    oldest_needed = broker.main.xpending(ALARMS, group)["min"] or last_read
    keep_from_ms = min(int(oldest_needed.partition(b"-")[0]), round((broker.now_s() - KEEP_S) * 1000))
    broker.main.xtrim(ALARMS, minid=keep_from_ms)
