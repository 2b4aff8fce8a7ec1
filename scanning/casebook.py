"""Merges one recording's findings into incidents, and keeps the best evidence for each."""

from dataclasses import dataclass
from datetime import UTC, datetime

import structlog

from cameras.picture import Picture
from cameras.ring import Ring
from configs.settings import Settings
from domain.assessment import Outcome
from domain.boxes import Detection
from domain.errors import VideoError
from domain.incident import Incident
from domain.scan import FileIncident
from domain.task import Finding
from domain.video import Clip, Span
from incidents.evidence import Evidence
from incidents.judging import incident_of
from incidents.merging import joined, leads
from incidents.open import OpenIncidents

log = structlog.get_logger()

AROUND_S = 3.0


@dataclass
class _Exhibit:
    picture: Picture
    detections: tuple[Detection, ...]
    clip: Clip


class Casebook:
    def __init__(self, settings: Settings, ring: Ring, evidence: Evidence | None, ended_s: float) -> None:
        """`ended_s` is when the recording ended, in epoch seconds. Findings come on its own clock."""
        self._settings = settings
        self._ring = ring
        self._evidence = evidence
        self._ended_s = ended_s
        self._open = OpenIncidents(settings)
        self._exhibits: dict[str, _Exhibit] = {}
        self._closed: list[Incident] = []

    def file(self, finding: Finding, picture: Picture) -> None:
        if finding.assessment.outcome is Outcome.NORMAL:
            self._recover(finding.camera, finding.assessment.label, finding.span.end_s)
            return
        news = incident_of(finding, self._settings)
        host = self._open.host_of(news)
        incident = joined(host, news)
        self._open.keep(incident)
        if leads(news, host):
            around = Span(max(finding.span.start_s, finding.span.end_s - 10) - AROUND_S, finding.span.end_s + AROUND_S)
            self._exhibits[incident.id] = _Exhibit(picture, finding.assessment.detections, self._ring.clip(around))

    def advance(self, now_s: float) -> None:
        for exhibit in self._exhibits.values():
            if now_s < exhibit.clip.span.end_s + AROUND_S:
                exhibit.clip = self._ring.clip(exhibit.clip.span)
        self._close(self._open.gone_quiet(datetime.fromtimestamp(now_s, UTC)))

    def finish(self, duration_s: float) -> tuple[FileIncident, ...]:
        for fault in self._open.faults:
            self._recover(fault.camera, fault.label, duration_s)
        self._close(self._open.gone_quiet(datetime.max.replace(tzinfo=UTC)))
        began = datetime.fromtimestamp(self._ended_s - duration_s, UTC) - datetime.fromtimestamp(0, UTC)
        return tuple(
            FileIncident(
                **dict(incident)
                | {key: getattr(incident, key) + began for key in ("started_at", "ended_at", "last_seen_at")},
                start_s=round(incident.started_at.timestamp(), 3),
                end_s=round(min(incident.last_seen_at.timestamp(), duration_s), 3),
            )
            for incident in sorted(self._closed, key=lambda incident: incident.started_at)
        )

    def _recover(self, camera: str, label: str, time_s: float) -> None:
        if fault := self._open.recovered(camera, label, datetime.fromtimestamp(time_s, UTC)):
            self._close([fault])

    def _close(self, ended: list[Incident]) -> None:
        for incident in ended:
            self._open.keep(incident)
            self._closed.append(self._with_evidence(incident, self._exhibits.pop(incident.id)))

    def _with_evidence(self, incident: Incident, exhibit: _Exhibit) -> Incident:
        if self._evidence is None:
            return incident
        incident = incident.but(
            snapshot=self._evidence.keep_snapshot(exhibit.picture.image, exhibit.detections, self._ended_s)
        )
        try:
            clip = self._evidence.keep_clip([exhibit.clip], self._ended_s)
        except VideoError as error:
            log.warning("A clip could not be kept.", cause=str(error))
            return incident
        return incident.but(clip=clip, clips=(clip,))
