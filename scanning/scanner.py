"""Runs the cascade over recordings."""

import itertools
from collections.abc import Callable
from pathlib import Path

from cameras.decoding import sampled
from cameras.lookout import LOOK_EVERY_S, WINDOW_S
from cascade import verifying
from cascade.stages import Stages
from configs.settings import Settings
from configs.sites import rules_of
from domain.assessment import Outcome
from domain.errors import SettingsError
from domain.scan import ScannedFile, Score, Stats, as_text
from domain.task import Finding
from domain.video import Span
from incidents.evidence import Evidence
from scanning.casebook import Casebook
from scanning.playback import Playback
from scanning.tally import Tally
from scanning.watcher import Watcher

LINGERS = 0.5
"""Of a window's score, into the next: who has fallen and lies still is not looked at again at once."""

Progress = Callable[[float], None]
"""Is told the share of a file that is done."""


class Scanner:
    def __init__(
        self,
        stages: Stages,
        settings: Settings,
        evidence: Evidence | None,
        rate_hz: float | None = None,
        camera: str | None = None,
    ) -> None:
        """`camera` is one in the settings that made these recordings, and whose zones and policy then apply."""
        if camera is not None and camera not in settings.cameras:
            raise SettingsError(f"--camera: the settings have no camera named {camera}.")
        self._camera = camera
        self._settings = settings
        self._evidence = evidence
        self._rate_hz = rate_hz
        self._stages = stages
        self._tally = Tally()

    @property
    def stats(self) -> Stats:
        return self._tally.stats

    def scan(self, path: Path, progress: Progress = lambda share: None) -> ScannedFile:
        camera = self._camera or as_text(path.stem)
        aspect = self._settings.cameras[camera].aspect if self._camera else None
        playback = Playback(path, self._rate_hz, aspect)
        watcher = Watcher(self._stages, camera, rules_of(self._settings, self._camera or ""))
        casebook = Casebook(self._settings, playback.ring, self._evidence, _modified_s(path))
        scores, failures, score = [], set(), 0.0
        looks = sampled(playback.pictures(skims=True), verifying.LOOKS_HZ)
        for number, group in itertools.groupby(looks, lambda picture: int(picture.time_s // WINDOW_S)):
            pictures = list(group)
            for _, second in itertools.groupby(pictures, lambda picture: picture.time_s // LOOK_EVERY_S):
                picture = next(second)
                for fault in watcher.look(picture):
                    casebook.file(fault, picture)
            result = watcher.watch(pictures)
            final = result.assessment
            span = Span(number * WINDOW_S, min((number + 1) * WINDOW_S, playback.read_s))
            self._tally.count(final)
            failures |= {step.reason for step in final.trace if step.failed}
            if score := round(max(final.score, LINGERS * score), 4):
                scores.append(Score(start_s=span.start_s, end_s=round(span.end_s, 3), score=score))
            if final.outcome is not Outcome.NORMAL:
                casebook.file(Finding(camera=camera, span=span, assessment=final), result.pictures[0])
            casebook.advance(span.end_s)
            progress(min(span.end_s / playback.expected_s, 1) if playback.expected_s else 0)
        return ScannedFile(
            path=as_text(str(path)),
            duration_s=round(playback.read_s, 3),
            error=playback.error or next((f"It was not checked for anomalies: {cause}" for cause in failures), None),
            notes=tuple(playback.notes),
            scores=tuple(scores),
            incidents=casebook.finish(playback.read_s),
        )


def _modified_s(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
