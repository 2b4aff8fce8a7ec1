"""A folder laid out as UCF-Crime's: an array of clip features a video, a training list, and test annotations."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.errors import SettingsError
from evaluation.tables import rows_in, text_of

TRAINING_LIST = "Anomaly_Train.txt"
ANNOTATIONS = "Temporal_Anomaly_Annotation.txt"
FRAME_COUNTS = "test_frame_counts.csv"


class Video(NamedTuple):
    name: str
    features: NDArray[np.float32]
    """A row for each clip."""
    is_anomalous: bool
    frames: NDArray[np.int64] | None = None
    """A test video's: for each clip, how many of its frames are normal, and how many anomalous."""


def training_videos(folder: Path) -> list[Video]:
    listed = [PurePosixPath(line.strip().replace("\\", "/")) for line in _lines(folder / TRAINING_LIST)]
    arrays = _arrays(folder, [path.stem for path in listed])
    return [Video(path.stem, array, not is_normal(str(path))) for path, array in zip(listed, arrays, strict=True)]


def annotated_videos(folder: Path, size: int) -> list[Video]:
    lines = [line.split() for line in _lines(folder / ANNOTATIONS)]
    rows = rows_in(text_of(folder / FRAME_COUNTS), ("video", "frames")) or []
    counts = {Path(row.cells["video"].strip()).stem: row.cells["frames"] for row in rows}
    names, videos = [Path(words[0]).stem for words in lines], []
    for name, words, array in zip(names, lines, _arrays(folder, names, size), strict=True):
        try:
            is_anomalous, marks = np.zeros(int(counts[name]), np.int64), [int(word) for word in words[2:]]
            for start, end in zip(marks[::2], marks[1::2], strict=True):
                is_anomalous[max(start, 0) : max(end, 0)] = 1
        except KeyError, ValueError:
            raise SettingsError(f"{name} lacks its frames in {folder / FRAME_COUNTS} or {ANNOTATIONS}.") from None
        frames = np.zeros((len(array), 2), np.int64)
        np.add.at(frames, (np.arange(len(is_anomalous)) * len(array) // len(is_anomalous), is_anomalous), 1)
        videos.append(Video(name, array, bool(is_anomalous.any()), frames))
    return videos


def is_normal(relative_path: str) -> bool:
    """By its folder's name, or for want of a folder its own."""
    return any(word == "normal" for word in PurePosixPath(relative_path).parts[0].lower().replace("-", "_").split("_"))


def _lines(path: Path) -> list[str]:
    if not (lines := [line for line in text_of(path).splitlines() if line.strip()]):
        raise SettingsError(f"{path}: it lists no video.")
    return lines


def _arrays(folder: Path, names: Sequence[str], size: int | None = None) -> list[NDArray[np.float32]]:
    """Matched by file name: the lists do not agree on the folders."""
    paths = {path.stem: path for path in (folder / "features").resolve().glob("*/*.npy")}
    if missing := [name for name in names if name not in paths]:
        raise SettingsError(f"{folder / 'features'} has no {missing[0]}.npy ({len(missing)} are missing).")
    arrays = [_array(paths[name]) for name in names]
    size = size or int(np.median([array.shape[1] for array in arrays]))
    for name, array in zip(names, arrays, strict=True):
        if array.shape[1] != size:
            raise SettingsError(f"{paths[name]}: a clip has {array.shape[1]} features here, and {size} are expected.")
    return arrays


def _array(path: Path) -> NDArray[np.float32]:
    try:
        array = np.load(path, allow_pickle=False).astype(np.float32)
    except OSError, ValueError, EOFError, AttributeError:
        raise SettingsError(f"{path}: this is no array of numbers in NumPy's format.") from None
    if array.ndim != 2 or not array.size:
        raise SettingsError(f"{path}: its shape is {array.shape}, and must be (clips, features).")
    if not np.isfinite(array).all():
        raise SettingsError(f"{path}: some of its features are NaN or infinite.")
    return np.asarray(array)
