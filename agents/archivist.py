"""Saves evidence for the coordinator before it expires from Redis. A failure here never holds up a verdict."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import structlog

from broker.connection import Broker
from broker.streams import Entry
from broker.video import get_clip
from cameras.decoding import decode_clip
from domain.boxes import Detection
from domain.errors import VideoError
from domain.incident import Incident
from domain.task import Recording
from domain.video import ClipRef
from incidents.evidence import Evidence

log = structlog.get_logger()

Owner = Recording | Incident


class Archivist:
    def __init__(self, broker: Broker, data_dir: Path) -> None:
        self._broker = broker
        self._evidence = Evidence(data_dir)
        self._pool = ThreadPoolExecutor(1)
        self._writing: dict[str, tuple[Entry, Owner, Future[str | None]]] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._writing)

    def snapshot(self, ref: ClipRef | None, detections: Sequence[Detection] = ()) -> str | None:
        def keep(ref: ClipRef) -> str | None:
            picture = next(decode_clip(get_clip(self._broker, ref)), None)
            return self._evidence.keep_snapshot(picture.image, detections, picture.time_s) if picture else None

        return _or_nothing("snapshot", lambda: keep(ref)) if ref else None

    def begin_clip(self, entry: Entry, owner: Owner, video: Sequence[ClipRef]) -> bool:
        """In the background, as it may have to be encoded afresh. False if another entry's clip is on its way."""

        def keep() -> str:
            return self._evidence.keep_clip([get_clip(self._broker, ref) for ref in video], entry.time_s)

        key = owner.id if isinstance(owner, Incident) else entry.id
        if key not in self._writing:
            self._writing[key] = entry, owner, self._pool.submit(_or_nothing, "clip", keep)
        return self._writing[key][0].id == entry.id

    def finished_clips(self) -> Iterator[tuple[Entry, Owner, str | None]]:
        for key, (entry, owner, future) in list(self._writing.items()):
            if future.done():
                del self._writing[key]
                yield entry, owner, future.result()


def _or_nothing(what: str, keep: Callable[[], str | None]) -> str | None:
    try:
        return keep()
    except Exception as error:
        log.error(
            f"A {what} could not be kept.", cause=str(error), exc_info=not isinstance(error, VideoError | OSError)
        )
        return None
