"""`nightporter alarm`."""

import json
import sys
import time
import uuid

from redis import RedisError

from agents.needs import missing
from broker.addresses import addresses
from broker.alarms import append_alarm
from broker.connection import Broker
from broker.outputs import VERDICTS
from broker.presence import present
from configs.settings import Settings
from domain.alarm import Alarm
from domain.errors import MessageError, NightporterError, SettingsError
from domain.verdict import Verdict

PATIENCE_S = 3
"""Beyond the deadline."""


def alarm(settings: Settings, camera: str, alarm_type: str, wait: bool) -> None:
    broker = Broker(addresses(settings))
    alarm_id = uuid.uuid4().hex
    try:
        for lack in missing(present(broker), settings):
            print(lack, file=sys.stderr)
        if wait:
            print(verdict_on(broker, camera, settings.alarms.deadline_s, alarm_type).model_dump_json())
        else:
            _send(broker, alarm_id, camera, alarm_type)
            print(alarm_id)
    except RedisError as error:
        raise NightporterError(broker.how_to_start(error)) from None


def verdict_on(broker: Broker, camera: str, deadline_s: float, alarm_type: str = "motion") -> Verdict:
    """Raises an alarm, and waits."""
    alarm_id = uuid.uuid4().hex
    with broker.main.pubsub() as channel:
        channel.subscribe(VERDICTS)
        channel.get_message(timeout=PATIENCE_S)  # the confirmation
        _send(broker, alarm_id, camera, alarm_type)
        give_up_s = time.monotonic() + deadline_s + PATIENCE_S
        while (left_s := give_up_s - time.monotonic()) > 0:
            message = channel.get_message(timeout=left_s)
            if message and message["type"] == "message" and alarm_id.encode() in message["data"]:
                return Verdict.model_validate_json(message["data"])
    raise NightporterError("No verdict came. The alarm waits in Redis, and gets one when the coordinator runs.")


def _send(broker: Broker, alarm_id: str, camera: str, alarm_type: str) -> None:
    payload = json.dumps({"id": alarm_id, "camera": camera, "type": alarm_type, "source": "command line"}).encode()
    try:
        Alarm.parse(payload, alarm_id, 0)
    except MessageError as error:
        raise SettingsError(str(error)) from None
    append_alarm(broker, payload)
