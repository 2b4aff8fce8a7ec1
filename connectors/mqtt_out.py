"""Publishes each camera's state and events on MQTT."""

import json
from collections import deque
from contextlib import suppress

from paho.mqtt.client import Client

from configs.settings import Settings
from configs.sites import is_armed
from connectors.home_assistant import discovery, topic_of
from domain.incident import Incident
from domain.standing import Standing
from domain.verdict import Status, Verdict


class Herald:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._prefix = settings.mqtt.prefix
        self._states: dict[str, str | bytes] = {}
        self._told: deque[tuple[str, ...]] = deque(maxlen=1000)

    def announce(self) -> None:
        """Everything that is retained, for a broker that has restarted and lost it."""
        announced = [discovery(self._prefix, it) for it in self._settings.cameras if self._settings.mqtt.home_assistant]
        online = f"{self._prefix}/availability", "online"
        for topic, payload in (
            *((topic, json.dumps(it)) for topic, it in announced),
            online,
            *self._states.copy().items(),
        ):
            self._client.publish(topic, payload, qos=1, retain=True)

    def tell_standing(self, standing: Standing, now_s: float) -> None:
        for camera in self._settings.cameras:
            self._state(camera, "health", ", ".join(standing.faults.get(camera, ())) or "ok")
            self._state(camera, "armed", "ON" if is_armed(self._settings, standing.decisions, camera, now_s) else "OFF")

    def tell_verdict(self, verdict: Verdict) -> None:
        self._state(verdict.camera, "verdict", verdict.model_dump_json())
        self._event(verdict.camera, {"event_type": verdict.verdict} | verdict.model_dump(mode="json"))

    def tell_incident(self, it: Incident) -> None:
        if it.status is Status.CONFIRMED and not it.alarm_ids and self._is_new(it.id, it.label):
            facts = it.model_dump(mode="json", include={"label", "priority", "description"})
            self._event(it.camera, {"event_type": it.category, "incident_id": it.id} | facts)
        if it.snapshot and it.is_waiting and self._is_new(it.id, it.snapshot):
            with suppress(OSError):
                self._state(it.camera, "snapshot", (self._settings.data_dir / it.snapshot).read_bytes())

    def _is_new(self, *fact: str) -> bool:
        if is_new := fact not in self._told:
            self._told.append(fact)
        return is_new

    def _state(self, camera: str, what: str, payload: str | bytes) -> None:
        if (
            camera in self._settings.cameras
            and self._states.get(topic := topic_of(self._prefix, camera, what)) != payload
        ):
            self._states[topic] = payload
            self._client.publish(topic, payload, retain=True)

    def _event(self, camera: str, event: dict[str, object]) -> None:
        self._client.publish(topic_of(self._prefix, camera, "event"), json.dumps(event), qos=1)
