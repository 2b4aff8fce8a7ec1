"""What is published about each camera on MQTT, and the discovery message that tells Home Assistant of it."""

import hashlib
import re
from typing import Any

from domain.verdict import Status

BIRTH = "homeassistant/status"


def slug(name: str) -> str:
    """Safe in a topic, an id and an address, and different for different names."""
    safe = re.sub(r"[^a-zA-Z0-9_-]", "_", name)
    return safe if safe == name else f"{safe}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def topic_of(prefix: str, camera: str, what: str) -> str:
    return f"{prefix}/cameras/{slug(camera)}/{what}"


def discovery(prefix: str, camera: str) -> tuple[str, dict[str, Any]]:
    device = f"{slug(prefix)}_{slug(camera)}"
    health, verdict, snapshot, event, armed = (
        topic_of(prefix, camera, what) for what in ("health", "verdict", "snapshot", "event", "armed")
    )
    components: dict[str, dict[str, Any]] = {
        "health": {"platform": "sensor", "state_topic": health, "icon": "mdi:cctv"},
        "last_verdict": {
            "platform": "sensor",
            "device_class": "enum",
            "options": list(Status),
            "state_topic": verdict,
            "value_template": "{{ value_json.verdict }}",
            "json_attributes_topic": verdict,
        },
        "snapshot": {"platform": "image", "image_topic": snapshot, "content_type": "image/jpeg"},
        "alarm": {"platform": "event", "state_topic": event, "event_types": [*Status, "activity", "anomaly", "fault"]},
        "armed": {"platform": "switch", "state_topic": armed, "command_topic": f"{armed}/set", "icon": "mdi:shield"},
    }
    return f"homeassistant/device/{device}/config", {
        "device": {"identifiers": [device], "name": f"Nightporter {camera}", "manufacturer": "Nightporter"},
        "origin": {"name": "Nightporter"},
        "availability_topic": f"{prefix}/availability",
        "components": {
            key: part | {"name": key.replace("_", " ").capitalize(), "unique_id": f"{device}_{key}"}
            for key, part in components.items()
        },
    }
