"""Packets into pictures."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, cast

import av

from cameras.picture import Picture
from domain.video import Clip, Packet, VideoFormat

_TICKS_A_SECOND = 1_000_000
MAX_PIXELS = 8192 * 4320


class Decoder:
    """Decodes one stream, from a keyframe on. Damaged packets are skipped and counted."""

    def __init__(self, video_format: VideoFormat, offset_s: float = 0.0, skips_unneeded: bool = False) -> None:
        """`skips_unneeded` leaves out the pictures that no other one builds on."""
        self.damaged = 0
        self.offset_s = offset_s
        self.format = video_format
        self._keyframe_s: float | None = None
        self._pending_s: deque[float] = deque(maxlen=32)
        self._codec = codec = cast(av.VideoCodecContext, av.CodecContext.create(video_format.codec, "r"))
        codec.width, codec.height = video_format.width, video_format.height
        codec.extradata = video_format.extradata or None
        codec.bits_per_coded_sample = video_format.bits_per_sample
        codec.thread_count = 1
        codec.options = {"max_pixels": str(MAX_PIXELS)}
        if skips_unneeded and not video_format.in_decoding_order:
            codec.skip_frame = "NONREF"
        if video_format.pixel_format:
            codec.pix_fmt = video_format.pixel_format
        if len(video_format.codec_tag.encode()) == 4:
            codec.codec_tag = video_format.codec_tag

    def decode(self, packet: Packet) -> list[Picture]:
        """The pictures that this packet releases. With B-frames they lag it by a few."""
        if not packet.data:
            return []
        compressed: av.Packet[Any] = av.Packet(packet.data)
        compressed.pts = round(packet.time_s * _TICKS_A_SECOND)
        self._pending_s.append(packet.time_s)
        return self._pictures(compressed)

    def drain(self) -> list[Picture]:
        """The pictures still held back. The next packet must be a keyframe."""
        pictures = self._pictures(None)
        self._codec.flush_buffers()
        self._pending_s.clear()
        return pictures

    def decode_all(self, packets: Iterable[Packet]) -> Iterator[Picture]:
        for packet in packets:
            yield from self.decode(packet)
        yield from self.drain()

    def _pictures(self, packet: av.Packet[av.VideoStream] | None) -> list[Picture]:
        try:
            frames = self._codec.decode(packet)
        except av.FFmpegError:
            self.damaged += 1
            return []
        self.damaged += sum(frame.is_corrupt for frame in frames)
        return [self._picture(frame) for frame in frames if not frame.is_corrupt and frame.pts is not None]

    def _picture(self, frame: av.VideoFrame) -> Picture:
        time_s = self._time_s(frame)
        if frame.key_frame:
            self._keyframe_s = time_s
        picture = Picture(time_s + self.offset_s, frame, self.format)
        picture.keyframe_s = self._keyframe_s
        return picture

    def _time_s(self, frame: av.VideoFrame) -> float:
        if self.format.in_decoding_order and self._pending_s:
            return self._pending_s.popleft()
        return (frame.pts or 0) / _TICKS_A_SECOND


def decode_clip(clip: Clip) -> Iterator[Picture]:
    """Every picture in the clip's span."""
    for piece in clip.pieces:
        pictures = Decoder(piece.chunk.format, piece.offset_s).decode_all(piece.chunk.packets)
        yield from (picture for picture in pictures if clip.span.holds(picture.time_s))


def sampled(pictures: Iterable[Picture], rate_hz: float) -> Iterator[Picture]:
    """About `rate_hz` pictures a second, or all of them if there are fewer."""
    last_s = -math.inf
    for picture in pictures:
        if picture.time_s - last_s >= 0.9 / rate_hz:
            last_s = picture.time_s
            yield picture
