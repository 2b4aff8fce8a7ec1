"""A clip as an MP4 that a browser plays: H.264, starting on a keyframe."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext
from av.packet import PacketSideData, packet_sidedata_type_from_literal

from cameras.decoding import decode_clip, sampled
from cameras.picture import Picture, shrunk
from domain.errors import VideoError
from domain.video import Clip, Packet, VideoFormat

MAX_LEAD_S = 5.0
"""Copying must start at a keyframe. If that is further back than this, the clip is encoded afresh."""
ENCODED_SIDE_PX = 1280
ENCODED_RATE_HZ = 15
_TICK = Fraction(1, 90_000)
_OPTIONS = {"movflags": "+faststart"}


def write_clips(clips: Sequence[Clip], path: Path) -> None:
    """One after the other, where an alarm has two moments."""
    clips = [clip for clip in clips if clip.pieces]
    try:
        if len(clips) == 1 and _can_be_copied(clips[0]):
            _copy(clips[0], path)
        else:
            write_pictures(sampled(itertools.chain.from_iterable(map(decode_clip, clips)), ENCODED_RATE_HZ), path)
    except av.FFmpegError as error:
        raise VideoError(str(error.strerror).lower()) from None


def write_pictures(pictures: Iterable[Picture], path: Path, keyframe_every: int = 60) -> None:
    pictures = iter(pictures)
    first = next(pictures, None)
    if first is None:
        raise VideoError("it holds no picture")
    scale = min(1, ENCODED_SIDE_PX / max(first.size))
    width, height = (max(2, round(length * scale / 2) * 2) for length in first.size)
    with av.open(path, "w", format="mp4", options=_OPTIONS) as output:
        options = {"preset": "veryfast", "crf": "23", "bf": "0", "g": str(keyframe_every), "threads": "1"}
        stream = output.add_stream("libx264", ENCODED_RATE_HZ, options, width=width, height=height, time_base=_TICK)
        stream.codec_context.time_base = _TICK
        ticks, last_s = -1, first.time_s
        for picture in itertools.chain([first], pictures):
            frame = av.VideoFrame.from_ndarray(shrunk(picture.image, width, height), format="bgr24")
            # A hole in the video is shortened, not sat through.
            ticks += max(1, round(min(picture.time_s - last_s, 2) / _TICK))
            frame.pts, frame.time_base, last_s = ticks, _TICK, picture.time_s
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


def _can_be_copied(clip: Clip) -> bool:
    first = clip.pieces[0]
    video_format = first.chunk.format
    return (
        video_format.codec == "h264"
        and video_format.pixel_format in ("yuv420p", "yuvj420p")
        and not video_format.in_decoding_order
        and (video_format.quarter_turns, video_format.pixel_aspect) == (0, 1)
        and all(piece.chunk.format == video_format for piece in clip.pieces)
        and first.chunk.packets[0].time_s + first.offset_s >= clip.span.start_s - MAX_LEAD_S
    )


def _copy(clip: Clip, path: Path) -> None:
    video_format = clip.pieces[0].chunk.format
    packets = [packet for piece in clip.pieces for packet in piece.chunk.packets]
    end_s = clip.span.end_s - clip.pieces[-1].offset_s
    packets = packets[: max((i for i, packet in enumerate(packets) if packet.time_s <= end_s), default=0) + 1]
    shown = [round((packet.time_s - packets[0].time_s) / _TICK) for packet in packets]
    # Decoding times rise, and none is later than its packet is shown.
    rising = list(itertools.accumulate(sorted(shown), lambda before, ticks: max(ticks, before + 1)))
    delay = max(decoded - ticks for decoded, ticks in zip(rising, shown, strict=True))
    with av.open(path, "w", format="mp4", options=_OPTIONS) as output:
        stream = output.add_mux_stream("h264", width=video_format.width, height=video_format.height, time_base=_TICK)
        for packet, ticks, decoded in zip(_self_contained(video_format, packets), shown, rising, strict=True):
            packet.stream, packet.time_base, packet.pts, packet.dts = stream, _TICK, ticks, decoded - delay
            output.mux(packet)


def _self_contained(video_format: VideoFormat, packets: Sequence[Packet]) -> Iterator[av.Packet[av.stream.Stream]]:
    """With the parameter sets before each keyframe, which is the one place where the muxer looks for them."""
    is_length_prefixed = video_format.extradata[:1] == b"\x01"  # as in MP4 and Matroska; RTSP and TS use start codes
    to_start_codes = BitStreamFilterContext("h264_mp4toannexb", "h264")
    for packet in packets:
        header = video_format.extradata if packet.is_keyframe else b""
        copied: av.Packet[av.stream.Stream] = av.Packet(packet.data if is_length_prefixed else header + packet.data)
        copied.is_keyframe = packet.is_keyframe
        if header and is_length_prefixed:
            side_data = PacketSideData(packet_sidedata_type_from_literal("new_extradata"), len(header))  # type: ignore[call-arg]
            side_data.update(header)
            copied.set_sidedata(side_data)
        yield from to_start_codes.filter(copied)
