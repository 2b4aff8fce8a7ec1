"""Runs the sources of alarms that the settings name, for the coordinator."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from redis import RedisError

from agents.process import RETRY_S, Process
from broker.alarms import append_alarm
from broker.outputs import count
from connectors.sources import Inlet, Source, keep_listening
from domain.errors import OverloadError
lazy from connectors.mail import MailSource
lazy from connectors.mqtt import MqttSource
lazy from connectors.onvif_events import OnvifSource


def start_listening(process: Process, may_start: threading.Event) -> list[Inlet]:
    def append(payload: bytes) -> None:
        """Waits for Redis, so that the sender is not told that it has arrived before it has."""
        heard_s = process.broker.now_s()
        while True:
            with suppress(RedisError, OverloadError):
                append_alarm(process.broker, payload, heard_s)
                return
            time.sleep(RETRY_S)

    def counted(name: str) -> None:
        with suppress(RedisError):
            count(process.broker, name)

    def listen(source: Source, inlet: Inlet) -> None:
        may_start.wait()
        keep_listening(source, inlet, process.stop)

    inlets = []
    for source in _sources(process):
        inlets.append(inlet := Inlet(source.name, append, counted))
        process.keep(partial(listen, source, inlet), is_awaited=False)
    return inlets


def _sources(process: Process) -> Iterator[Source]:
    """Each library is imported only if it is needed."""
    settings = process.settings
    if settings.mqtt.url:
        yield MqttSource(settings, process.broker)
    if settings.email.port:
        yield MailSource(settings)
    for name, camera in settings.cameras.items():
        if camera.onvif:
            yield OnvifSource(name, camera)
