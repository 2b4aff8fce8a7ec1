"""How one camera is to be judged. It travels with each task, so that workers need no camera settings."""

from enum import StrEnum

from domain.value import Value

Polygon = tuple[tuple[float, float], ...]
"""Corners, as x and y in fractions of the picture."""


class Policy(StrEnum):
    FEWER_FALSE_ALARMS = "fewer_false_alarms"
    BALANCED = "balanced"
    FASTEST = "fastest"


class RouterName(StrEnum):
    CASCADE = "cascade"
    MEMOVAD = "memovad"


class Area(Value):
    """The part of a picture that matters: its zones, or all of it if there are none, less its masks."""

    zones: tuple[Polygon, ...] = ()
    masks: tuple[Polygon, ...] = ()
    motion_masks: tuple[Polygon, ...] = ()
    """These hide change, but nothing from the detector."""


class Rules(Value):
    area: Area = Area()
    policy: Policy = Policy.BALANCED
    router: RouterName = RouterName.CASCADE
    frames: int = 0
    """How many evenly spread pictures Stage III needs, if its backbone reads video."""
    watch: bool = True
    loiter_s: float = 0.0
    """0 for never."""
    accepted_s: float = 0.0
    """When an operator last accepted a new view. What was learned before then is void."""
    suspicion: str | None = None
    """What the monitor thinks is wrong with the camera, as a sentence."""
