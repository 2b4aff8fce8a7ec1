"""What an incident can be called. Anomaly labels come from the sentence banks, so users can add their own."""

from enum import StrEnum

PERSON = "person_detected"
VEHICLE = "vehicle_detected"
ANIMAL = "animal_detected"
UNKNOWN = "unknown"
LOITERING = "loitering"
FIRE = "fire"
CAMERA_OFFLINE = "camera_offline"
CAMERA_BLOCKED = "camera_blocked"
CAMERA_FROZEN = "camera_frozen"
CAMERA_BLURRED = "camera_blurred"
CAMERA_MOVED = "camera_moved"
CONFIG_CHANGED = "config_changed"
STORAGE_FAULT = "storage_fault"
SYSTEM_DEGRADED = "system_degraded"

ACTIVITIES = (PERSON, VEHICLE, ANIMAL, UNKNOWN)
BLINDING = (CAMERA_OFFLINE, CAMERA_BLOCKED, CAMERA_FROZEN, CAMERA_BLURRED, CAMERA_MOVED)
FAULTS = (*BLINDING, CONFIG_CHANGED, STORAGE_FAULT, SYSTEM_DEGRADED)

SYSTEM = "system"
"""Stands for the camera in a fault of Nightporter's own."""

COCO_LABELS = {
    "person": PERSON,
    **dict.fromkeys(("bicycle", "car", "motorcycle", "bus", "train", "truck", "boat"), VEHICLE),
    **dict.fromkeys(("bird", "cat", "dog", "horse", "sheep", "cow", "bear"), ANIMAL),
}


class Category(StrEnum):
    ACTIVITY = "activity"
    ANOMALY = "anomaly"
    FAULT = "fault"


def category_of(label: str) -> Category:
    if label in ACTIVITIES:
        return Category.ACTIVITY
    return Category.FAULT if label in FAULTS else Category.ANOMALY


def in_words(label: str) -> str:
    return label.removesuffix("_detected").replace("_", " ")
