"""The alarm stream, where every input appends, and the channel of the same name."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from broker.connection import PREFIX, Broker
from broker.outputs import COUNTERS
from broker.streams import Entry, entries_of
from domain.alarm import Alarm
from domain.errors import MessageError, OverloadError

ALARMS = f"{PREFIX}alarms"
KEEP_S = 60
"""How long an entry stays after the coordinator has stored it."""
CLAIM_S = 600
MAX_ENTRIES = 50_000
"""With this many on the stream, new alarms are refused."""

_APPEND = f"""
local function append(payload, heard)
    if redis.call('XLEN', KEYS[1]) >= {MAX_ENTRIES} then
        redis.call('HINCRBY', KEYS[2], 'refused_alarms', 1)
        return false
    end
    return redis.call('XADD', KEYS[1], '*', 'alarm', payload, 'heard_s', heard)
end
"""
HEARD_APART_S = 5
"""A listener that hears an alarm this much later than another copies it again."""

# Each copy that another listener made answers for one hearing of the same bytes, and for no second one.
_APPEND_UNLESS_COPIED = """
local heard, apart = tonumber(ARGV[2]), tonumber(ARGV[5])
local after = math.max(tonumber(redis.call('HGET', KEYS[4], ARGV[3]) or ARGV[4]), heard - apart)
local copy = redis.call('ZRANGEBYSCORE', KEYS[3], string.format('(%.17g', after), heard + apart,
    'WITHSCORES', 'LIMIT', 0, 1)[2]
if not copy then
    copy = ARGV[2]
    redis.call('ZADD', KEYS[3], copy, append(ARGV[1], copy) or 'refused')
    redis.call('ZREMRANGEBYSCORE', KEYS[3], 0, heard - 2 * apart)
end
if tonumber(copy) > after then redis.call('HSET', KEYS[4], ARGV[3], copy) end
redis.call('EXPIRE', KEYS[3], 2 * apart)
redis.call('EXPIRE', KEYS[4], 2 * apart)
"""


class Heard(NamedTuple):
    """An alarm on the channel, as one of its listeners heard it."""

    payload: bytes
    heard_s: float
    listener: str
    listening_since_s: float


def append_alarm(broker: Broker, payload: bytes, heard_s: float | None = None) -> str:
    """Returns the entry's id, which is the alarm's if it has none of its own."""
    entry_id = broker.main.eval(
        f"{_APPEND} return append(ARGV[1], ARGV[2])", 2, ALARMS, COUNTERS, payload, heard_s or ""
    )
    if entry_id is None:
        raise OverloadError(f"The alarm was refused: {MAX_ENTRIES} are waiting. Is the coordinator running?")
    return str(entry_id.decode())


def append_heard(broker: Broker, alarms: Iterable[Heard]) -> None:
    pipeline = broker.main.pipeline(transaction=False)
    for heard in alarms:
        key = f"{PREFIX}heard:{hashlib.sha256(heard.payload).hexdigest()[:20]}"
        keys = ALARMS, COUNTERS, f"{key}:copies", f"{key}:listeners"
        pipeline.eval(_APPEND + _APPEND_UNLESS_COPIED, len(keys), *keys, *heard, HEARD_APART_S)
    pipeline.execute()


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
    return entries_of(broker.main.xread({ALARMS: entry_id}, count=1000, block=max(1, round(wait_s * 1000))))


def claim(broker: Broker, alarms: Sequence[Alarm]) -> list[Alarm]:
    """Those that no event agent has asked about before."""
    pipeline = broker.video.pipeline(transaction=False)
    for alarm in alarms:
        pipeline.set(f"{PREFIX}claimed:{alarm.key}", 1, nx=True, ex=CLAIM_S)
    return [alarm for alarm, is_first in zip(alarms, pipeline.execute(), strict=True) if is_first]


def trim_alarms(broker: Broker, group: str) -> None:
    """Drops old entries, but none that the group has yet to acknowledge."""
    last_read = next(g for g in broker.main.xinfo_groups(ALARMS) if g["name"].decode() == group)["last-delivered-id"]
    oldest_needed = broker.main.xpending(ALARMS, group)["min"] or last_read
    keep_from_ms = min(int(oldest_needed.partition(b"-")[0]), round((broker.now_s() - KEEP_S) * 1000))
    broker.main.xtrim(ALARMS, minid=keep_from_ms)
