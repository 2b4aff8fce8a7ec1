"""A brief look at a camera that nobody holds open."""

import time
from pathlib import Path

from cameras.decoding import Decoder
from cameras.looks import LookPlan
from cameras.picture import Picture
from cameras.source import open_source
from cameras.timeline import Timeline
from domain.bulletin import Facts
from domain.errors import VideoError

KEYFRAME_WAIT_S = 10.0


def peek(location: str | Path, aspect: float | None, now_s: float) -> Picture | None:
    """Nothing, if it answers but sends no keyframe in time. Raises VideoError if it is offline."""
    give_up_s = time.monotonic() + KEYFRAME_WAIT_S
    with open_source(location) as source:
        decoder = Decoder(source.format.shown_as(aspect))
        for packet in source.packets(Timeline()):
            for picture in decoder.decode(packet):
                picture.time_s = now_s
                return picture
            if time.monotonic() > give_up_s:
                break
    return None


def survey(location: str | Path) -> tuple[Facts, float]:
    """What it sends, and the seconds between two keyframes, or as many as were waited. Raises VideoError."""
    give_up_s, plan, first = time.monotonic() + KEYFRAME_WAIT_S, LookPlan(), None
    with open_source(location) as source:
        decoder = Decoder(source.format)
        for packet in source.packets(Timeline()):
            first = first or next(iter(decoder.decode(packet)), None)
            plan.is_due(packet)
            if (first and plan.gop_s) or time.monotonic() > give_up_s:
                break
    if first is None:
        raise VideoError("it answers, but sent no picture")
    return first.facts, plan.gop_s or KEYFRAME_WAIT_S
