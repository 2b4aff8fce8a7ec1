"""Copies alarms from the Pub/Sub channel, which keeps nothing, into the stream, which does."""

import threading
from collections import deque

from broker.alarms import ALARMS, append_alarm
from broker.connection import PREFIX, Broker
from domain.alarm import MAX_ALARM_BYTES

LEASE_MS = 1500
_LEASE = f"{PREFIX}channel:copier"
_COPIED_UNTIL = f"{PREFIX}channel:copied-until"

_HOLD = """
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
"""
_RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


class ChannelCopier:
    """Several processes listen, and the one with the lease copies.

    The others keep what they hear until the holder says that it has copied it. So an alarm is not lost while a dead
    holder's lease runs out; at worst, one from its last instant is copied twice.
    """

    def __init__(self, broker: Broker, name: str) -> None:
        self.is_listening = False
        self._broker = broker
        self._name = name
        self._heard: deque[tuple[float, bytes]] = deque()

    def run(self, stop: threading.Event) -> None:
        try:
            with self._broker.main.pubsub() as channel:
                channel.subscribe(ALARMS)
                channel.get_message(timeout=2)  # the confirmation
                self.is_listening = True
                while not stop.is_set():
                    listening_s = self._broker.now_s()
                    wait_s = 0.25
                    while message := channel.get_message(timeout=wait_s):
                        if message["type"] == "message":
                            self._heard.append((self._broker.now_s(), message["data"][: MAX_ALARM_BYTES + 1]))
                        wait_s = 0
                    self._settle(listening_s)
                self._broker.video.eval(_RELEASE, 1, _LEASE, self._name)
        finally:
            self.is_listening = False

    def _settle(self, complete_until_s: float) -> None:
        """Everything published before `complete_until_s` has been heard."""
        broker = self._broker
        holds = broker.video.eval(_HOLD, 1, _LEASE, self._name, LEASE_MS)
        copier, _, until = (broker.video.get(_COPIED_UNTIL) or b"").decode().rpartition(" ")
        while self._heard and copier not in ("", self._name) and self._heard[0][0] < float(until):
            self._heard.popleft()
        if holds:
            while self._heard:
                heard_s, payload = self._heard[0]
                append_alarm(broker, payload, heard_s)
                self._heard.popleft()
            broker.video.set(_COPIED_UNTIL, f"{self._name} {complete_until_s}", px=20 * LEASE_MS)
