"""A single picture as a clip, so that it travels and is decoded like any other video."""

import uuid
from fractions import Fraction

import av

from cameras.picture import Picture
from domain.video import Chunk, Clip, Packet, Piece, Span, VideoFormat


def still(picture: Picture) -> Clip:
    """A JPEG of the frame's own planes. A round trip through RGB would shift the brightness of strong colours."""
    frame = picture.frame_as("yuvj420p")
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, frame.format.name
    encoder.time_base, encoder.qmin, encoder.qmax, encoder.thread_count = Fraction(1, 25), 2, 2, 1
    data = b"".join(bytes(packet) for packet in (*encoder.encode(frame), *encoder.encode(None)))
    video_format = VideoFormat(
        codec="mjpeg", width=frame.width, height=frame.height, quarter_turns=picture.quarter_turns
    )
    chunk = Chunk(format=video_format, packets=(Packet(0.0, data, True),))
    return Clip((Piece(uuid.uuid4().hex, chunk, picture.time_s),), Span(picture.time_s, picture.time_s))
