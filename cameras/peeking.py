"""A brief look at a camera that nobody holds open."""

import time
from pathlib import Path

from cameras.decoding import Decoder
from cameras.picture import Picture
from cameras.source import open_source
from cameras.timeline import Timeline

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
