"""A stream or a file, as compressed packets on a clock that only runs forward."""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.format import Flags

from cameras.timeline import Timeline
from domain.errors import VideoError
from domain.video import Packet, VideoFormat

OPEN_TIMEOUT_S = 8.0
READ_TIMEOUT_S = 5.0
SILENCE = "no video arrived in time"
MAX_GAP_S = 10.0
"""In formats whose clocks may jump, a longer gap is such a jump, and is closed."""

_NETWORK_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "analyzeduration": "1000000",
    "fpsprobesize": "3",
    "protocol_whitelist": "rtsp,rtsps,rtp,srtp,http,https,tcp,tls,crypto",
}
_FILE_OPTIONS = {"protocol_whitelist": "file"}


class LoginRefusedError(VideoError):
    """The camera answered, and turned the user name or password down."""


class Source:
    """One open connection or file."""

    def __init__(self, container: av.container.InputContainer, rate_hz: float | None) -> None:
        if not container.streams.video or container.streams.video[0].codec_context is None:
            raise VideoError("it holds no video")
        self._container = container
        self._stream = container.streams.video[0]
        self.is_raw = bool(container.format.flags & Flags.no_timestamps.value) or container.format.name == "mpjpeg"
        """It has no timestamps, so its times are counted off from a frame rate."""
        stated_hz = (rate_hz or self._stream.codec_context.framerate) if self.is_raw else self._stream.guessed_rate
        self.format = _format_of(self._stream, float(stated_hz) if stated_hz and stated_hz <= 1000 else 25.0).but(
            in_decoding_order=self.is_raw or container.format.name == "avi"
        )
        self.duration_s = container.duration / av.time_base if container.duration else None
        """None for a live stream, and for a file that does not say."""

    @property
    def declared_s(self) -> float | None:
        """How long the file's index says that its video is, so that one that ends early can be noticed."""
        if self._stream.duration and self._stream.frames:
            return float(self._stream.duration * self._stream.time_base)
        hours, _, rest = self._stream.metadata.get("DURATION", "").partition(":")  # Matroska's way to say it
        minutes, _, seconds = rest.partition(":")
        return int(hours) * 3600 + int(minutes) * 60 + float(seconds) if seconds else None

    @property
    def is_delayed(self) -> bool:
        """Live, but sent in segments, and so behind by a time that can't be known."""
        return self.duration_s is None and self._container.format.name == "hls"

    @property
    def is_live(self) -> bool:
        """Whether packets arrive as they are filmed. Anything else must be slowed down to play as a camera."""
        return self.duration_s is None and not self.is_delayed and "://" in self._container.name

    def packets(self, timeline: Timeline) -> Iterator[Packet]:
        """Every packet from the first keyframe on: what comes before it would decode to grey."""
        may_jump = self.is_live or self._container.format.flags & Flags.ts_discont.value
        timeline.splice(1 / self.format.rate_hz, MAX_GAP_S if may_jump else math.inf)
        has_keyframe = False
        for packet in self._container.demux(self._stream):
            if not packet.size:
                continue
            shown_s = None if self.format.in_decoding_order else self._seconds(packet.pts)
            time_s = timeline.place(shown_s, self._seconds(packet.dts))
            has_keyframe = has_keyframe or packet.is_keyframe
            # Packets before the keyframe are still reported, without their data, as a sign of life.
            yield Packet(time_s, bytes(packet) if has_keyframe else b"", packet.is_keyframe)

    def _seconds(self, ticks: int | None) -> float | None:
        if ticks is None or self.is_raw:
            return None
        return float((ticks - (self._stream.start_time or 0)) * self._stream.time_base)


@contextmanager
def open_source(location: str | Path, rate_hz: float | None = None) -> Iterator[Source]:
    """Opens a URL or a file. Errors never repeat the location, which may hold a password."""
    try:
        with av.open(
            location,
            options=_FILE_OPTIONS if isinstance(location, Path) else _NETWORK_OPTIONS,
            timeout=None if isinstance(location, Path) else (OPEN_TIMEOUT_S, READ_TIMEOUT_S),
        ) as container:
            yield Source(container, rate_hz)
    except av.HTTPUnauthorizedError, av.HTTPForbiddenError:
        raise LoginRefusedError("the camera refused the user name or password") from None
    except av.ExitError:
        raise VideoError(SILENCE) from None
    except av.FFmpegError as error:
        raise VideoError(str(error.strerror).lower()) from None


def _format_of(stream: av.VideoStream, rate_hz: float) -> VideoFormat:
    codec = stream.codec_context
    matrix = codec.coded_side_data.get("display_matrix")
    cosine, sine = struct.unpack("=2i", matrix[:8]) if matrix else (1, 0)
    return VideoFormat(
        codec=codec.name,
        width=codec.width,
        height=codec.height,
        pixel_format=codec.pix_fmt,
        codec_tag=codec.codec_tag,
        bits_per_sample=codec.bits_per_coded_sample,
        extradata=codec.extradata or b"",
        rate_hz=rate_hz,
        pixel_aspect=float(stream.sample_aspect_ratio or 1),
        quarter_turns=round(-math.atan2(sine, cosine) / (math.pi / 2)) % 4,
    )
