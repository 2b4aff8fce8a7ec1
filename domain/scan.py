"""What a scan of recordings found. Seconds count from a file's first frame."""

from pathlib import PurePath

from domain.assessment import Stage
from domain.incident import Incident
from domain.value import Message, Value


def as_text(name: str) -> str:
    """A file's name need not be UTF-8, and JSON must be."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


class Score(Value):
    start_s: float
    end_s: float
    score: float


class FileIncident(Incident):
    start_s: float
    end_s: float


class ScannedFile(Value):
    path: str
    duration_s: float = 0.0
    """How much of it could be read."""
    error: str | None = None
    notes: tuple[str, ...] = ()
    scores: tuple[Score, ...] = ()
    incidents: tuple[FileIncident, ...] = ()

    @classmethod
    def unread(cls, path: PurePath, error: str) -> ScannedFile:
        return cls(path=as_text(str(path)), error=error)


class Stats(Value):
    windows: int
    vlm_calls: int
    exits: dict[Stage, int]
    """How many windows each stage was the last to see."""
    runs: dict[Stage, int]
    mean_ms: dict[Stage, float]


class Scan(Message):
    files: tuple[ScannedFile, ...]
    stats: Stats
