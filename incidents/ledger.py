"""Gives every alarm exactly one verdict, and files every finding. It has no clock and no sockets of its own."""

import uuid
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from configs.settings import Settings
from configs.sites import is_armed
from domain.alarm import Alarm
from domain.assessment import Assessment, Outcome
from domain.case import Case
from domain.incident import Incident
from domain.standing import Action, Command, Standing
from domain.task import Finding
from domain.verdict import Status, Verdict
from incidents.judging import incident_of
from incidents.merging import joined, leads
from incidents.news import RECOVERED, news_in
from incidents.open import OpenIncidents
from incidents.operator import obeyed
from incidents.outbox import Outbox
from incidents.store import Store

EARLY_S = 0.4
"""A verdict is given this long before its deadline, so that it has arrived by then."""
EARLIER_S = 0.0015
"""For each alarm that waits, since all may fall due together."""
OVERDUE = "It was not checked in time, because a part of Nightporter was down."
REMEMBERED = 50
"""Commands, and sources of alarms."""

KeepSnapshot = Callable[[], str | None]


class Ledger:
    """It mirrors what is open in memory, so after a failed transaction it must be made anew."""

    def __init__(self, store: Store, settings: Settings, outbox: Outbox | None = None) -> None:
        self._outbox = outbox
        self._now_s = 0.0
        self._store = store
        self._settings = settings
        self._open = OpenIncidents(settings, store.open_incidents())
        self._waiting = {case.alarm.key: case for case in store.undecided_cases()}
        self._standing = Standing(decisions=store.decisions(), feedback=uuid.uuid4().hex)

    @property
    def standing(self) -> Standing:
        faults: dict[str, tuple[str, ...]] = {}
        for fault in self._open.faults:
            faults |= {camera: (*faults.get(camera, ()), fault.label) for camera in fault.faulty}
        return self._standing.but(faults=faults)

    def obey(self, command: Command, now_s: float) -> None:
        standing = self._standing
        for incident in filter(None, map(self._store.incident, command.incidents)):
            incident = incident.but(acknowledged_at=incident.acknowledged_at or datetime.fromtimestamp(now_s, UTC))
            self._keep(incident.but(mark=command.mark) if command.action is Action.MARK else incident)
        if command.cameras:
            standing = standing.but(decisions=obeyed(standing.decisions, command, self._settings, now_s))
            self._store.save_decisions(standing.decisions)
        if self._outbox and command.action is Action.SNOOZE and not command.for_s:
            for camera in command.cameras:
                self._outbox.release(camera, now_s)
        self._standing = standing.but(
            obeyed=(*standing.obeyed, command.id)[-REMEMBERED:],
            feedback=command.id if command.action is Action.MARK else standing.feedback,
        )

    def accept(self, alarm: Alarm) -> Case | None:
        """Its case, or None if it only repeats another alarm."""
        case = self._waiting.get(alarm.key) or self._store.case_of(alarm)
        if case is None:
            case = self._save(Case(alarm=alarm))
            if alarm.time_s not in (None, alarm.arrived_s):
                offset = (alarm.source or alarm.camera)[:100], round((alarm.time_s or 0) - alarm.arrived_s, 1)
                offsets = [*self._standing.clock_offsets_s.items(), offset][-REMEMBERED:]
                self._standing = self._standing.but(clock_offsets_s=dict(offsets))
        return case if case.alarm == alarm else None

    def file(self, finding: Finding, keep_snapshot: KeepSnapshot, now_s: float) -> Incident | None:
        """Returns the incident, if it should now get this finding's video as its clip."""
        self._now_s = now_s
        if finding.alarm is None:
            return self._file_unasked(finding, keep_snapshot)
        for case in filter(None, map(self.accept, (finding.alarm, *finding.repeats))):
            self._file_for(case, finding.but(alarm=case.alarm, repeats=()), keep_snapshot)
        return None

    def attach(self, alarms: Sequence[Alarm], clip: str | None, keep_snapshot: KeepSnapshot) -> None:
        """Adds the video that these alarms share, and a plain picture for want of a boxed one."""
        cases = [
            self._save(it.but(clip=clip, snapshot=it.snapshot or keep_snapshot()))
            for it in filter(None, map(self.accept, alarms))
        ]
        for incident_id, case in {it.verdict.incident_id: it for it in reversed(cases) if it.verdict}.items():
            if incident := self._store.incident(incident_id):
                is_first = incident.alarm_ids[:1] == (case.alarm.id,)
                self._keep(_with_clip(incident, clip, is_first).but(snapshot=incident.snapshot or case.snapshot))

    def attach_to(self, incident_id: str, clip: str | None) -> None:
        """Adds a watch's video. An alarm's comes before it."""
        if incident := self._store.incident(incident_id):
            self._keep(_with_clip(incident, clip, not incident.alarm_ids))

    def next_deadline_s(self) -> float:
        return min(map(self._deadline_s, self._waiting.values()), default=float("inf"))

    def settle(self, now_s: float, why_late: Callable[[Alarm], str]) -> None:
        """Does what time alone calls for."""
        self._now_s = now_s
        for case in [case for case in self._waiting.values() if self._deadline_s(case) <= now_s]:
            so_far = case.so_far or Assessment(reason=why_late(case.alarm))
            self._decide(case, so_far.but(outcome=Outcome.CANT_TELL), now_s)
        for ended in self._open.gone_quiet(datetime.fromtimestamp(now_s, UTC)):
            self._store.save_incident(ended)

    def _file_for(self, case: Case, finding: Finding, keep_snapshot: KeepSnapshot) -> None:
        if not case.verdict and self._now_s > case.alarm.arrived_s + self._settings.alarms.deadline_s:
            case = self._decide(case, Assessment(reason=OVERDUE), self._now_s)
        if case.verdict:
            self._learn_later(case, case.verdict, finding, keep_snapshot)
            return
        case = case.but(so_far=finding.assessment, snapshot=keep_snapshot() or case.snapshot)
        if finding.is_final or finding.assessment.outcome is Outcome.FOUND:
            self._decide(case, finding.assessment, self._now_s)
        else:
            self._save(case)

    def _file_unasked(self, finding: Finding, keep_snapshot: KeepSnapshot) -> Incident | None:
        if finding.assessment.outcome is Outcome.NORMAL:
            moment = datetime.fromtimestamp(finding.span.end_s, UTC)
            if fault := self._open.recovered(finding.camera, finding.assessment.label, moment):
                self._keep(fault)
            return None
        news = self._judged(finding)
        host = self._open.host_of(news)
        incident = self._keep(joined(host, news.but(snapshot=keep_snapshot()) if leads(news, host) else news))
        self._index(incident.id, finding.assessment, leads(news, host))
        is_new = host is None or host.label != incident.label or not incident.clip
        return incident if is_new and incident.status is Status.CONFIRMED else None

    def _decide(self, case: Case, assessment: Assessment, now_s: float) -> Case:
        alarm = case.alarm
        own = _with_clip(self._judged(Finding.about(alarm, assessment)), case.clip, True).but(snapshot=case.snapshot)
        verdict = Verdict(
            alarm_id=alarm.id,
            camera=alarm.camera,
            verdict=own.status,
            reason=own.description,
            stage=assessment.stage,
            incident_id=self._keep(joined(self._open.host_of(own), own)).id,
            latency_s=round(max(now_s - alarm.arrived_s, 0), 3),
            label=own.label,
        )
        self._index(verdict.incident_id, assessment, replaces=False)
        return self._save(case.but(verdict=verdict, so_far=None))

    def _learn_later(self, case: Case, verdict: Verdict, finding: Finding, keep_snapshot: KeepSnapshot) -> None:
        """The verdict stands. Its incident can become graver or better explained, and never milder."""
        news, host = self._judged(finding), self._store.incident(verdict.incident_id)
        if host is None or finding.assessment.outcome is Outcome.NORMAL:
            return
        self._index(host.id, finding.assessment, leads(news, host))
        if leads(news, host):
            self._keep(joined(host, news.but(snapshot=keep_snapshot(), clip=case.clip)))
        elif news.status is Status.CONFIRMED and news.label not in host.labels:
            self._keep(joined(host, news))

    def _judged(self, finding: Finding) -> Incident:
        moment_s = finding.alarm.arrived_s if finding.alarm else finding.span.end_s
        armed = is_armed(self._settings, self._standing.decisions, finding.camera, moment_s)
        return self._open.in_context(incident_of(finding, self._settings, armed))

    def _keep(self, incident: Incident) -> Incident:
        before = self._store.incident(incident.id)
        if (news := news_in(before, incident) if before else None) and news != RECOVERED:
            incident = incident.but(acknowledged_at=None)
        self._open.keep(incident)
        self._store.save_incident(incident)
        if self._outbox:
            snoozed_s = min(self._standing.decisions.snoozed_s.get(camera, 0) for camera in incident.cameras)
            self._outbox.post(before, incident, news, snoozed_s, self._now_s)
        return incident

    def _index(self, incident_id: str, seen: Assessment, replaces: bool) -> None:
        if seen.embedding:
            self._store.save_embedding(incident_id, seen.embedding, replaces)

    def _save(self, case: Case) -> Case:
        self._waiting[case.alarm.key] = case
        if case.verdict:
            del self._waiting[case.alarm.key]
        self._store.save_case(case)
        return case

    def _deadline_s(self, case: Case) -> float:
        deadline_s = self._settings.alarms.deadline_s
        return case.alarm.arrived_s + deadline_s - min(EARLY_S + EARLIER_S * len(self._waiting), deadline_s / 3)


def _with_clip(incident: Incident, clip: str | None, as_main: bool) -> Incident:
    if clip is None:
        return incident
    return incident.but(
        clip=clip if as_main else incident.clip or clip, clips=tuple(dict.fromkeys((*incident.clips, clip)))
    )
