"""Copies alarms from the Pub/Sub channel, which keeps nothing, into the stream, which does."""

import threading
import uuid
from collections import deque

from broker.alarms import ALARMS, Heard, append_heard
from broker.connection import Broker
from domain.alarm import MAX_ALARM_BYTES


class ChannelCopier:
    """Several processes listen, and whichever is first copies. So none has to take over from a dead one."""

    def __init__(self, broker: Broker) -> None:
        self.is_listening = False
        self._broker = broker
        self._heard: deque[Heard] = deque()

    def run(self, stop: threading.Event) -> None:
        try:
            with self._broker.main.pubsub() as channel:
                listener, since_s = "", 0.0
                channel.subscribe(ALARMS)
                while not stop.is_set():
                    wait_s = 0.5
                    while message := channel.get_message(timeout=wait_s):
                        now_s, wait_s = self._broker.now_s(), 0
                        if message["type"] == "subscribe":  # also after the library has reconnected
                            listener, since_s, self.is_listening = uuid.uuid4().hex, now_s, True
                        elif message["type"] == "message":
                            self._heard.append(Heard(message["data"][: MAX_ALARM_BYTES + 1], now_s, listener, since_s))
                    append_heard(self._broker, self._heard)
                    self._heard.clear()
        finally:
            self.is_listening = False
