"""Decides, from one look a second, when a camera is worth a worker's time. A quiet one nearly never is."""

import math

from cameras.area import ignored_in
from cameras.change import compare
from cameras.freeze import Freeze
from cameras.looks import MAX_GAP_S
from cameras.overlays import BAND, find_overlays
from cameras.picture import Picture
from domain.boxes import Box, Image
from domain.pace import Pace
from domain.rules import Area
from domain.video import Span

LOOK_EVERY_S = 1.0
"""About: see `cameras.looks`."""
WINDOW_S = 2.0
MAX_WINDOW_S = 4.5
OVERLAYS_EVERY_S = 60.0


class Lookout:
    def __init__(self, area: Area) -> None:
        self.area = area
        self.freeze = Freeze()
        self.shed_s = 0.0
        """Video with movement in it that nobody had time for."""
        self._last: tuple[Image, float] | None = None
        self._overlays: tuple[Box, ...] = ()
        self._overlays_s = -math.inf
        self._stirred: Span | None = None
        self._handed_s = -math.inf

    def look(self, picture: Picture) -> bool:
        """Whether the picture differs from the last one anywhere, in its things or in its light."""
        grey, now_s, last = picture.grey, picture.time_s, self._last
        self._last = grey, now_s
        if now_s - self._overlays_s >= OVERLAYS_EVERY_S:
            self._overlays, self._overlays_s = find_overlays(grey), now_s
        if last is None or last[0].shape != grey.shape:
            self.freeze.look(picture, has_moved=True)
            return True
        change = compare(grey, last[0], ignored_in(grey.shape, Area(), self._overlays))
        wanted = ~ignored_in(grey.shape, self.area)
        if any(wanted[blob.box.slices(grey.shape)].any() for blob in change.blobs):
            self._stirred = Span(self._stirred.start_s if self._stirred else last[1], now_s)
        self.freeze.look(picture, any(blob.box.bottom > BAND and blob.box.top < 1 - BAND for blob in change.blobs))
        return bool(change.blobs) or change.relit > 0.05

    def take(self, pace: Pace) -> Span | None:
        """The stretch that a worker should see now, if any. One of no length means the last picture alone."""
        if self._last is None or (now_s := self._last[1]) <= self._handed_s:
            return None
        if self._stirred is None:
            is_due = now_s - self._handed_s >= pace.every_s
            span = Span(now_s, now_s) if is_due else None
        elif now_s - self._stirred.start_s >= WINDOW_S - LOOK_EVERY_S / 2:
            end_s = min(now_s, self._stirred.end_s + MAX_GAP_S)
            span = Span(max(self._stirred.start_s, end_s - MAX_WINDOW_S), end_s)
            self.shed_s += span.start_s - self._stirred.start_s
        else:
            span = None
        if span:
            self._stirred, self._handed_s = None, now_s
        return span
