"""A camera's motion and tamper events, by an ONVIF pull point."""

import asyncio
import re
import threading
from datetime import timedelta
from functools import partial
from typing import Any

from configs.cameras import CameraSettings
from connectors.onvif_device import TIMEOUT_S, connected
from connectors.sources import Inlet
from domain.alarm import MOTION, AlarmPayload

GRANT = timedelta(minutes=10)
PULL = timedelta(seconds=10)
_KINDS = {
    "tamper": re.compile(r"Tamper|GlobalSceneChange|ImageToo(Dark|Bright|Blurry)"),
    MOTION: re.compile(r"Motion|PeopleDetect|VehicleDetect|FieldDetector|LineDetector"),
    "doorbell": re.compile(r"Visitor"),
}


class OnvifSource:
    def __init__(self, camera: str, settings: CameraSettings) -> None:
        self.name = f"onvif {camera}"
        self._camera = camera
        self._settings = settings

    def listen(self, inlet: Inlet, stop: threading.Event) -> None:
        asyncio.run(self._pull(inlet, stop))

    async def _pull(self, inlet: Inlet, stop: threading.Event) -> None:
        """The library renews the subscription. Any failed pull ends this, and a new one is made at its new address."""
        async with connected(self._settings.onvif or "", *self._settings.login()) as camera:
            manager = await asyncio.wait_for(camera.create_pullpoint_manager(GRANT, lambda: None), TIMEOUT_S)
            try:
                while not stop.is_set():
                    pull = manager.get_service().PullMessages({"MessageLimit": 100, "Timeout": PULL})
                    answer = await asyncio.wait_for(pull, PULL.seconds + TIMEOUT_S)
                    inlet.up()
                    for event in answer.NotificationMessage or ():
                        inlet.take(partial(alarm_in, self._camera, event))
                    await asyncio.sleep(0.1)  # some cameras answer at once, with nothing
            finally:
                await asyncio.wait([asyncio.create_task(manager.shutdown())], timeout=1)


def alarm_in(camera: str, event: Any) -> AlarmPayload | None:
    """`Initialized` is the state as it was when we subscribed, and no news."""
    try:
        topic, message = str(event.Topic._value_1), event.Message._value_1
        states = [str(item.Value).lower() for item in (message.Data.SimpleItem if message.Data else ())]
        is_news = message.PropertyOperation not in ("Initialized", "Deleted") and not {"false", "0"} & {*states[:1]}
    except AttributeError:
        raise ValueError("an event lacks its topic or its message") from None
    kind = next((kind for kind, names in _KINDS.items() if names.search(topic)), None)
    return AlarmPayload.checked(camera=camera, type=kind, source="ONVIF", note=topic) if kind and is_news else None
