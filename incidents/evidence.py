"""Snapshots and clips on disk. Their names hold nothing that a user, a camera or a sender wrote."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import cv2

from cameras.mp4 import write_clips
from domain.boxes import Detection, Image
from domain.video import Clip

MIN_SIDE_PX = 640
MAX_SIDE_PX = 1280
_AMBER, _BLACK = (0, 190, 255), (0, 0, 0)


class Evidence:
    """Each method returns the path of what it wrote, relative to the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep_snapshot(self, image: Image, detections: Sequence[Detection], time_s: float) -> str:
        name = _name(time_s, "jpg")
        with self._writing(name) as path:
            path.write_bytes(as_jpeg(image, detections))
        return name

    def keep_clip(self, clips: Sequence[Clip], time_s: float) -> str:
        name = _name(time_s, "mp4")
        with self._writing(name) as path:
            write_clips(clips, path)
        return name

    @contextmanager
    def _writing(self, name: str) -> Iterator[Path]:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield path
        except BaseException:
            path.unlink(missing_ok=True)
            raise


def as_jpeg(image: Image, detections: Sequence[Detection]) -> bytes:
    """Boxed, at a size where the captions can be read."""
    side = max(image.shape[:2])
    scale = min(max(side, MIN_SIDE_PX), MAX_SIDE_PX) / side
    drawn = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    for detection in detections:
        rows, columns = detection.box.slices(drawn.shape)
        cv2.rectangle(drawn, (columns.start, rows.start), (columns.stop, rows.stop), _AMBER, 2)
        caption = f"{detection.name} {detection.confidence:.0%}"
        (width, height), _ = cv2.getTextSize(caption, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
        left, base = max(0, min(columns.start, drawn.shape[1] - width - 6)), max(rows.start, height + 8)
        cv2.rectangle(drawn, (left - 1, base - height - 8), (left + width + 6, base), _AMBER, cv2.FILLED)
        cv2.putText(drawn, caption, (left + 3, base - 5), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _BLACK, 1, cv2.LINE_AA)
    return cv2.imencode(".jpg", drawn, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def _name(time_s: float, suffix: str) -> str:
    return f"evidence/{datetime.fromtimestamp(time_s, UTC):%Y-%m-%d/%H%M%SZ}-{uuid.uuid4().hex[:12]}.{suffix}"
