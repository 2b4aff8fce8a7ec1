"""One moment of video, converted only as far as somebody looks at it."""

import math
from functools import cached_property
from typing import cast

import av
import cv2
import numpy as np

from cameras.allocator import keep_freed_pictures
from cameras.overlays import BAND
from domain.boxes import Image
from domain.bulletin import Facts
from domain.video import VideoFormat

MAX_SIDE_PX = 1920
GREY_PIXELS = 480 * 270
"""The gate's working size. Below about 270 rows, distant people vanish."""
_LOOSE = VideoFormat(codec="rawvideo", width=0, height=0)
_PLANAR = ("yuv420p", "yuvj420p")

# Processes share the cores, and these pictures are too small to gain from threads.
cv2.setNumThreads(1)
keep_freed_pictures()


class Picture:
    """Upright, with square pixels, and at most `MAX_SIDE_PX` long."""

    def __init__(self, time_s: float, frame: av.VideoFrame, stream: VideoFormat = _LOOSE) -> None:
        pixel_aspect = stream.pixel_aspect
        self.time_s = time_s
        width, height = frame.width * max(pixel_aspect, 1), frame.height / min(pixel_aspect, 1)
        scale = min(1.0, MAX_SIDE_PX / max(width, height))
        self._size = _even(width * scale), _even(height * scale)
        self._frame = frame
        self._stream = stream
        self.quarter_turns = stream.quarter_turns
        self.keyframe_s: float | None = None
        """The same for all pictures of one GOP."""

    @classmethod
    def from_image(cls, time_s: float, image: Image) -> Picture:
        return cls(time_s, av.VideoFrame.from_ndarray(image, format="bgr24"))

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self._size[::-1] if self.quarter_turns % 2 else self._size

    @property
    def facts(self) -> Facts:
        """The size is the picture's own, because a stream can change it without a word."""
        stream = self._stream
        return Facts(codec=stream.codec, width=self._frame.width, height=self._frame.height, rate_hz=stream.rate_hz)

    def frame_as(self, pixel_format: str) -> av.VideoFrame:
        """Scaled, but not yet turned upright."""
        return self._frame.reformat(*self._size, pixel_format, threads=1)

    @cached_property
    def image(self) -> Image:
        return self._upright(cast(Image, self.frame_as("bgr24").to_ndarray()))

    @cached_property
    def grey(self) -> Image:
        """Brightness from 0 to 255, at the gate's size."""
        frame, luma = self._luma()
        width, height = self._size
        scale = min(1.0, math.sqrt(GREY_PIXELS / (width * height)))
        grey = shrunk(luma, _even(width * scale), _even(height * scale))
        if frame.format.name == "yuv420p" and frame.color_range != av.video.reformatter.ColorRange.JPEG:
            grey = cast(Image, cv2.addWeighted(grey, 255 / 219, grey, 0, -16 * 255 / 219))
        return self._upright(grey)

    @property
    def samples(self) -> Image:
        """Single pixels, with their noise, from all over but the bands where a clock may tick."""
        luma = self._luma()[1]
        margin, step = round(BAND * luma.shape[0]), max(1, luma.shape[1] // 160) | 1
        return np.ascontiguousarray(luma[margin : luma.shape[0] - margin : step, ::step])

    def _luma(self) -> tuple[av.VideoFrame, Image]:
        frame = self._frame if self._frame.format.name in _PLANAR else self._frame.reformat(format="yuvj420p")
        plane = frame.planes[0]
        return frame, np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)[
            :, : plane.width
        ]

    def _upright(self, image: Image) -> Image:
        return np.ascontiguousarray(np.rot90(image, self.quarter_turns))


def shrunk(image: Image, width: int, height: int) -> Image:
    """Scaled without aliasing. Halving is OpenCV's fast case; any other area ratio is several times slower."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        rows, columns = image.shape[0] // 2, image.shape[1] // 2
        image = cast(Image, cv2.resize(image[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA))
    return cast(Image, cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR))


def brightened(image: Image) -> Image:
    """A dark or flat image with its contrast raised, up to four times."""
    darkest, brightest = np.quantile(image[::4, ::4], (0.005, 0.995))
    gain = min(200 / max(float(brightest - darkest), 1), 4)
    return image if gain < 1.4 else cast(Image, cv2.addWeighted(image, gain, image, 0, 10 - gain * float(darkest)))


def _even(length: float) -> int:
    return max(2, round(length / 2) * 2)
