"""The one connection to an MQTT broker: alarms and the arm switch in, states and events out."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, ConnectFlags, MQTTMessage, topic_matches_sub
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode
from redis import RedisError

from broker.connection import Broker
from broker.outputs import INCIDENTS, VERDICTS
from broker.standing import send_command, standing_in
from configs.settings import Settings
from connectors.frigate import Reviews
from connectors.home_assistant import BIRTH, slug, topic_of
from connectors.mqtt_out import Herald
from connectors.sensors import alarm_from
from connectors.sources import Inlet
from domain.alarm import UNKNOWN_TIME, AlarmPayload
from domain.errors import SettingsError
from domain.incident import Incident
from domain.standing import Action, Command
from domain.verdict import Verdict

KEEPALIVE_S = 15
BACKLOG_S = 1.0
"""What the broker kept for us comes in a rush after connecting, and does not say how old it is."""

Reader = Callable[[bytes], AlarmPayload | None]


class MqttSource:
    name = "mqtt"

    def __init__(self, settings: Settings, broker: Broker) -> None:
        own = settings.mqtt
        self._broker = broker
        self._url = url = urlsplit(own.url.get_secret_value() if own.url else "")
        self._availability = f"{own.prefix}/availability"
        self._readers: list[tuple[str, Reader]] = [
            (f"{own.prefix}/alarms", AlarmPayload.read),
            *[(f"{own.frigate_prefix}/reviews", Reviews().alarm_in)] * own.frigate,
            *((sensor.topic, partial(alarm_from, sensor)) for sensor in own.sensors),
        ]
        self._switches = {topic_of(own.prefix, camera, "armed/set"): camera for camera in settings.cameras}
        self._backlog_until_s = 0.0
        # A lasting session, so that the broker keeps alarms for us while we are away.
        self._client = client = Client(CallbackAPIVersion.VERSION2, slug(own.prefix), clean_session=False)
        if username := own.username or unquote(url.username or ""):
            client.username_pw_set(
                username, own.password.get_secret_value() if own.password else unquote(url.password or "")
            )
        if url.scheme == "mqtts":
            try:
                client.tls_set(ca_certs=str(own.ca_file) if own.ca_file else None)
            except OSError:
                raise SettingsError(f"mqtt.ca_file: {own.ca_file} is missing, or is no certificate.") from None
        client.will_set(self._availability, "offline", qos=1, retain=True)
        client.reconnect_delay_set(1, 10)
        client.max_queued_messages_set(10_000)
        client.on_connect, client.on_message = self._on_connect, self._on_message
        client.on_connect_fail = lambda _, inlet: inlet.down(
            "the broker can't be reached, or its certificate is not trusted"
        )
        client.on_disconnect = lambda _, inlet, *__: inlet.down(inlet.problem or "the broker has closed the connection")
        self._herald = Herald(client, settings)

    def listen(self, inlet: Inlet, stop: threading.Event) -> None:
        client, url = self._client, self._url
        client.user_data_set(inlet)
        client.connect_async(url.hostname or "", url.port or (8883 if url.scheme == "mqtts" else 1883), KEEPALIVE_S)
        client.loop_start()  # after a failure of Redis it is running already, and is left so
        with self._broker.main.pubsub(ignore_subscribe_messages=True) as news:
            news.subscribe(VERDICTS, INCIDENTS)
            while not stop.is_set():
                if (message := news.get_message(timeout=0.5)) is None or message["channel"] == INCIDENTS.encode():
                    self._herald.tell_standing(standing_in(self._broker), self._broker.now_s())
                if message and message["channel"] == VERDICTS.encode():
                    self._herald.tell_verdict(Verdict.model_validate_json(message["data"]))
                elif message:
                    self._herald.tell_incident(Incident.model_validate_json(message["data"]))

    def _on_connect(self, client: Client, inlet: Inlet, flags: ConnectFlags, code: ReasonCode, _: Any) -> None:
        if code.is_failure:
            inlet.down(f"the broker refused us ({code})")
            return
        self._backlog_until_s = time.monotonic() + BACKLOG_S * flags.session_present
        client.subscribe([(topic, 1) for topic in {*dict(self._readers), *self._switches, BIRTH}])
        self._herald.announce()
        inlet.up()

    def _on_message(self, _: Client, inlet: Inlet, message: MQTTMessage) -> None:
        """The broker is answered only when this has returned. A retained message is a replay, and no news."""
        if message.retain:
            return
        if is_backlog := time.monotonic() < self._backlog_until_s:
            self._backlog_until_s = max(self._backlog_until_s, time.monotonic() + BACKLOG_S / 10)
        for topic, read in self._readers:
            if topic_matches_sub(topic, message.topic):
                inlet.take(partial(_timed, read, bytes(message.payload), is_backlog))
        if message.topic in self._switches and message.payload in (b"ON", b"OFF") and not is_backlog:
            action = Action.ARM if message.payload == b"ON" else Action.DISARM
            with suppress(RedisError):  # the switch then springs back
                send_command(self._broker, Command(action=action, cameras=(self._switches[message.topic],)))
        elif message.topic == BIRTH and message.payload == b"online":
            self._herald.announce()


def _timed(read: Reader, payload: bytes, is_backlog: bool) -> AlarmPayload | None:
    alarm = read(payload)
    return alarm.model_copy(update={"time": UNKNOWN_TIME}) if alarm and is_backlog and not alarm.time else alarm
