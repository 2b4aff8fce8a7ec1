"""Compressed video, as it waits in a ring buffer or travels to a worker."""

from typing import NamedTuple

from domain.value import Message, Value

HALF_WIDTH = {(640, 720), (960, 1080), (960, 1088), (1280, 1440), (1296, 1944), (1920, 2160)}
"""Recorders' "N" or "Lite" sizes, which drop every other column and don't say so."""


class VideoFormat(Value):
    """What a decoder must know before the first packet, and how to turn its frames the right way."""

    codec: str
    width: int
    height: int
    pixel_format: str | None = None
    codec_tag: str = ""
    bits_per_sample: int = 0
    extradata: bytes = b""
    rate_hz: float = 25.0
    in_decoding_order: bool = False
    """AVI and raw streams don't say when a frame is shown, so their packets' times simply rise."""
    pixel_aspect: float = 1.0
    quarter_turns: int = 0
    """Anticlockwise, to make a frame upright."""

    def shown_as(self, aspect: float | None) -> VideoFormat:
        """Stretched to this ratio of width to height."""
        if aspect is None and self.pixel_aspect == 1 and (self.width, self.height) in HALF_WIDTH:
            return self.but(pixel_aspect=2.0)
        return self.but(pixel_aspect=aspect * self.height / self.width) if aspect and self.width else self


class Packet(NamedTuple):
    time_s: float
    """When it is shown, on its stream's own clock."""
    data: bytes
    is_keyframe: bool


class Chunk(Message):
    """One GOP, or as much of it as has arrived. It starts on a keyframe."""

    format: VideoFormat
    packets: tuple[Packet, ...]


class Span(NamedTuple):
    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def holds(self, time_s: float) -> bool:
        return self.start_s <= time_s <= self.end_s


class Piece(NamedTuple):
    """A chunk, placed on the clock."""

    id: str
    """The same for the same bytes, so that overlapping clips share them."""
    chunk: Chunk
    offset_s: float
    """Add it to a packet's time to get the clock's."""


class Clip(NamedTuple):
    pieces: tuple[Piece, ...]
    span: Span
    """The part that was asked for. The pieces reach back further, to a keyframe."""


class ClipRef(Value):
    """Names a clip whose chunks are stored elsewhere."""

    chunks: tuple[tuple[str, float], ...]
    """Each chunk's id and offset."""
    span: Span
