"""What cameras and recorders send to an address: nothing at all, anything, or Hikvision's XML."""

import re

from defusedxml import ElementTree

from domain.alarm import MOTION, AlarmPayload
from domain.errors import MessageError

_END = b"</EventNotificationAlert>"
MAX_XML_BYTES = 64 * 1024
_KINDS = {
    MOTION: "motion vmd linedetection linecrossing fielddetection regionentrance regionexiting tripwire person vehicle",
    "tamper": "shelteralarm tamper blind scenechange defocus",
}


def kind_of(event: str, otherwise: str) -> str:
    """A maker's name for an event, as an alarm's type. What only says that something moved is `motion`."""
    letters = re.sub(r"[^a-z]", "", event.lower())
    known = (kind for kind, names in _KINDS.items() if any(name in letters for name in names.split()))
    return next(known, None) or otherwise[:100]


def alarm_in_push(camera: str, alarm_type: str, body: bytes) -> AlarmPayload | None:
    """None for a heartbeat, or the end of an event. The XML may be one part of a form, beside a picture."""
    if (start := body.find(b"<EventNotificationAlert")) < 0:
        return AlarmPayload.checked(camera=camera, type=alarm_type, source="push")
    try:
        root = ElementTree.fromstring(
            body[start : start + MAX_XML_BYTES].partition(_END)[0].decode(errors="replace") + _END.decode()
        )
    except ElementTree.ParseError, ValueError:
        raise MessageError("body: this is not an EventNotificationAlert in XML.") from None
    state, event = ((root.findtext(f"{{*}}{name}") or "").strip() for name in ("eventState", "eventType"))
    if state.lower() == "inactive" or event.lower() == "heartbeat":
        return None
    # Its time is left out: it is the camera's local one, and often wrong.
    return AlarmPayload.checked(camera=camera, type=alarm_type or kind_of(event, event), source="Hikvision", note=event)
