"""Reads a recording as far as it can be read, and says what kept it from the rest."""

from collections.abc import Iterator
from pathlib import Path

import av

from cameras.decoding import Decoder
from cameras.picture import Picture
from cameras.ring import Ring
from cameras.source import Source, open_source
from cameras.timeline import Timeline
from domain.errors import VideoError
from domain.video import Packet
from scanning.skimming import Skimmer

RING_S = 30
MAX_DAMAGED_SHARE = 0.1


class Playback:
    def __init__(self, path: Path, rate_hz: float | None = None, aspect: float | None = None) -> None:
        """`rate_hz` is for a raw stream, which has no times of its own."""
        self.ring = Ring(RING_S)
        """What has just gone by, on the pictures' clock."""
        self.expected_s: float | None = None
        self.read_s = 0.0
        self.error: str | None = None
        self.notes: list[str] = []
        self._path = path
        self._rate_hz = rate_hz
        self._aspect = aspect

    def pictures(self, skims: bool = False) -> Iterator[Picture]:
        """`skims` leaves most of them out where nothing stirs."""
        try:
            self._check_path()
            with open_source(self._path, self._rate_hz) as source:
                yield from self._decoded(source, skims)
        except VideoError as error:
            where = f"Only its first {self.read_s:.1f} s could be read" if self.read_s else "It can't be read"
            self.error = f"{where}: {error}."

    def _check_path(self) -> None:
        try:
            if self._path.is_dir():
                next(self._path.iterdir(), None)
                raise VideoError("it is a folder with no video in it")
            if not self._path.stat().st_size:
                raise VideoError("it is empty")
        except OSError as error:
            raise VideoError(str(error.strerror).lower()) from None

    def _decoded(self, source: Source, skims: bool) -> Iterator[Picture]:
        self.expected_s, frame_s = source.duration_s, 1 / source.format.rate_hz
        if source.is_raw and not self._rate_hz:
            self.notes.append(f"It has no timestamps, so {1 / frame_s:g} pictures a second were assumed. See --fps.")
        video_format = source.format.shown_as(self._aspect)
        decoder, count, skipped_s = Decoder(video_format), 0, None

        failures: list[Exception] = []

        def packets() -> Iterator[Packet]:
            nonlocal skipped_s
            for packet in _until_it_fails(source, failures):
                if skipped_s is None:
                    skipped_s, decoder.offset_s = packet.time_s, -packet.time_s
                if packet.data:
                    self.ring.add(video_format, packet, decoder.offset_s)
                yield packet

        skimmer = Skimmer(lambda: Decoder(video_format, decoder.offset_s))
        for picture in skimmer.pictures(packets(), decoder) if skims else decoder.decode_all(packets()):
            if picture.time_s >= 0:
                count, self.read_s = count + 1, max(self.read_s, picture.time_s + frame_s)
                yield picture
        if failures:
            raise failures[0]
        if not count:
            raise VideoError("it holds no picture that can be decoded")
        if source.declared_s and self.read_s < source.declared_s - max(1.0, 3 * frame_s):
            raise VideoError(f"it is cut off, and should have {source.declared_s:.1f} s")
        if decoder.damaged > MAX_DAMAGED_SHARE * (count + decoder.damaged):
            self.error = f"It is damaged: {decoder.damaged} of its pictures could not be decoded."
        elif decoder.damaged:
            self.notes.append(f"{decoder.damaged} of its pictures were damaged, and were skipped.")


def _until_it_fails(source: Source, failures: list[Exception]) -> Iterator[Packet]:
    """What was read before a failure is still to be decoded."""
    try:
        yield from source.packets(Timeline())
    except av.FFmpegError as error:
        failures.append(error)
