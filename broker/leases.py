"""Who holds what. A lease runs out by itself, so a dead holder needs no undertaker."""

from collections.abc import Iterable

from broker.connection import PREFIX, Broker

LEASE_S = 4.0
_HOLD = """
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
"""
_RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


def hold(broker: Broker, holder: str, things: Iterable[str]) -> list[str]:
    """Takes or renews each lease that nobody else has, and returns those."""
    pipeline, things = broker.video.pipeline(transaction=False), list(things)
    for thing in things:
        pipeline.eval(_HOLD, 1, f"{PREFIX}lease:{thing}", holder, round(LEASE_S * 1000))
    return [thing for thing, is_held in zip(things, pipeline.execute(), strict=True) if is_held]


def release(broker: Broker, holder: str, thing: str) -> None:
    broker.video.eval(_RELEASE, 1, f"{PREFIX}lease:{thing}", holder)
