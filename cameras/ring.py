"""The last half minute of a camera's compressed video."""

import math
import threading
import uuid
from dataclasses import dataclass, field

from domain.video import Chunk, Clip, Packet, Piece, Span, VideoFormat

MAX_BYTES = 64 * 2**20
"""A camera's share of memory. A stream that sends this much without a keyframe is not kept."""


@dataclass
class _Gop:
    format: VideoFormat
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    packets: list[Packet] = field(default_factory=list)
    size: int = 0
    offset_s: float = math.inf
    last_s: float = -math.inf

    @property
    def span(self) -> Span:
        return Span(self.packets[0].time_s + self.offset_s, self.last_s + self.offset_s)

    def piece(self, count: int) -> Piece:
        chunk = Chunk.model_construct(format=self.format, packets=tuple(self.packets[:count]))
        return Piece(f"{self.id}-{count}", chunk, self.offset_s)


class Ring:
    """Whole GOPs, placed on the clock. One thread adds, and any may read."""

    def __init__(self, length_s: float) -> None:
        self._length_s = length_s
        self._gops: list[_Gop] = []
        self._is_open = False
        self._lock = threading.Lock()

    def add(self, video_format: VideoFormat, packet: Packet, offset_s: float) -> None:
        """`offset_s` is the packet's arrival less its place in the stream."""
        with self._lock:
            if packet.is_keyframe:
                self._gops.append(_Gop(video_format))
                self._is_open = True
            if not self._is_open:
                return
            gop = self._gops[-1]
            gop.packets.append(packet)
            gop.size += len(packet.data)
            gop.last_s = max(gop.last_s, packet.time_s)
            # Delay only ever makes a packet late, so the quickest one tells best when all before it were filmed.
            for earlier in reversed(self._gops):
                if earlier.offset_s <= offset_s:
                    break
                earlier.offset_s = offset_s
            if packet.is_keyframe or len(gop.packets) % 16 == 0:
                self._forget(before_s=gop.span.end_s - self._length_s)

    @property
    def span(self) -> Span | None:
        with self._lock:
            return Span(self._gops[0].span.start_s, self._gops[-1].span.end_s) if self._gops else None

    def newest(self) -> Piece | None:
        with self._lock:
            return self._gops[-1].piece(len(self._gops[-1].packets)) if self._gops else None

    def clip(self, span: Span) -> Clip:
        """All that it has of the span, which may be nothing."""
        with self._lock:
            pieces = [
                gop.piece(len(gop.packets))
                for gop in self._gops
                if gop.span.end_s >= span.start_s and gop.span.start_s <= span.end_s
            ]
        return Clip(tuple(pieces), span)

    def _forget(self, before_s: float) -> None:
        while self._gops and (self._gops[0].span.end_s < before_s or sum(g.size for g in self._gops) > MAX_BYTES):
            del self._gops[0]
        self._is_open = bool(self._gops)
