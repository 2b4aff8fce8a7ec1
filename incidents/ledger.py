"""Gives every alarm exactly one verdict, and files every finding. It has no clock and no sockets of its own."""

from collections.abc import Callable
from datetime import UTC, datetime

from configs.settings import Settings
from domain.alarm import Alarm
from domain.assessment import Assessment, Outcome
from domain.case import Case
from domain.incident import Incident
from domain.task import Finding
from domain.verdict import Status, Verdict
from incidents.judging import incident_of
from incidents.merging import OpenIncidents, joined, leads
from incidents.store import Store

EARLY_S = 0.4
"""A verdict is given this long before its deadline, so that it has arrived by then."""

KeepSnapshot = Callable[[], str | None]


class Ledger:
    """It mirrors what is open in memory, so after a failed transaction it must be made anew."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._open = OpenIncidents(settings.incidents.join_s, store.open_incidents())
        self._waiting = {case.alarm.key: case for case in store.unpublished_cases(decided=False)}

    def accept(self, alarm: Alarm) -> Case | None:
        """Its case, or None if it only repeats another alarm."""
        case = self._store.case_of(alarm)
        if case is None:
            case = self._save(Case(alarm=alarm))
        return case if case.alarm == alarm else None

    def file(self, finding: Finding, keep_snapshot: KeepSnapshot, now_s: float) -> None:
        if finding.alarm is None:
            self._merge(incident_of(finding, self._settings), keep_snapshot)
        elif (case := self.accept(finding.alarm)) is None:
            return
        elif case.verdict:
            self._learn_later(case, case.verdict, finding, keep_snapshot)
        else:
            case = case.but(so_far=finding.assessment, snapshot=keep_snapshot() or case.snapshot)
            if finding.is_final or finding.assessment.outcome is Outcome.FOUND:
                self._decide(case, finding.assessment, now_s)
            else:
                self._save(case)

    def attach(self, alarm: Alarm, clip: str | None, keep_snapshot: KeepSnapshot) -> None:
        """Adds an alarm's video, and a plain picture for want of a boxed one."""
        if case := self.accept(alarm):
            case = self._save(case.but(clip=clip, snapshot=case.snapshot or keep_snapshot()))
            if case.verdict and (incident := self._store.incident(case.verdict.incident_id)):
                self._keep(_with_evidence(incident, case))

    def next_deadline_s(self) -> float:
        return min(map(self._deadline_s, self._waiting.values()), default=float("inf"))

    def settle(self, now_s: float, why_late: Callable[[Alarm], str]) -> None:
        """Does what time alone calls for."""
        for case in [case for case in self._waiting.values() if self._deadline_s(case) <= now_s]:
            so_far = case.so_far or Assessment(reason=why_late(case.alarm))
            self._decide(case, so_far.but(outcome=Outcome.CANT_TELL), now_s)
        for ended in self._open.gone_quiet(datetime.fromtimestamp(now_s, UTC)):
            self._keep(ended)

    def _decide(self, case: Case, assessment: Assessment, now_s: float) -> None:
        alarm = case.alarm
        own = incident_of(Finding.about(alarm, assessment), self._settings)
        verdict = Verdict(
            alarm_id=alarm.id,
            camera=alarm.camera,
            verdict=own.status,
            reason=own.description,
            stage=assessment.stage,
            incident_id=self._merge(_with_evidence(own, case), lambda: None).id,
            latency_s=round(max(now_s - alarm.arrived_s, 0), 3),
            label=own.label,
        )
        self._save(case.but(verdict=verdict, so_far=None))

    def _learn_later(self, case: Case, verdict: Verdict, finding: Finding, keep_snapshot: KeepSnapshot) -> None:
        """The verdict stands. Its incident can become graver or better explained, and never milder."""
        news, host = incident_of(finding, self._settings), self._store.incident(verdict.incident_id)
        if host and news.status is not Status.DISMISSED and leads(news, host):
            self._keep(joined(host, news.but(snapshot=keep_snapshot(), clip=case.clip)))

    def _merge(self, news: Incident, keep_snapshot: KeepSnapshot) -> Incident:
        host = self._open.host_of(news)
        if leads(news, host):
            news = news.but(snapshot=news.snapshot or keep_snapshot())
        return self._keep(joined(host, news))

    def _keep(self, incident: Incident) -> Incident:
        self._open.keep(incident)
        self._store.save_incident(incident)
        return incident

    def _save(self, case: Case) -> Case:
        self._waiting[case.alarm.key] = case
        if case.verdict:
            del self._waiting[case.alarm.key]
        self._store.save_case(case)
        return case

    def _deadline_s(self, case: Case) -> float:
        return case.alarm.arrived_s + self._settings.alarms.deadline_s - EARLY_S


def _with_evidence(incident: Incident, case: Case) -> Incident:
    clips = tuple(dict.fromkeys(filter(None, (*incident.clips, case.clip))))
    return incident.but(snapshot=incident.snapshot or case.snapshot, clip=incident.clip or case.clip, clips=clips)
