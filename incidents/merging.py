"""One happening is one incident, however many findings and alarms it causes."""

from collections.abc import Iterable
from datetime import datetime

from domain import labels
from domain.incident import Incident
from domain.labels import Category
from domain.verdict import Status

MAX_ALARMS = 200
"""A sensor that never stops begins a new incident after this many."""


class OpenIncidents:
    def __init__(self, join_s: float, incidents: Iterable[Incident] = ()) -> None:
        self._join_s = join_s
        self._open = {incident.id: incident for incident in incidents}

    def host_of(self, news: Incident) -> Incident | None:
        """The open incident that this one is part of."""
        hosts = [host for host in self._open.values() if self._takes(host, news)]
        return max(hosts, key=_weight, default=None)

    def keep(self, incident: Incident) -> None:
        self._open[incident.id] = incident
        if incident.ended_at:
            del self._open[incident.id]

    def gone_quiet(self, now: datetime) -> list[Incident]:
        """Those that nothing more can join, as ended."""
        quiet = [incident for incident in self._open.values() if not self._is_near(incident, now)]
        return [incident.but(ended_at=incident.last_seen_at) for incident in quiet]

    def _takes(self, host: Incident, news: Incident) -> bool:
        if news.status is Status.DISMISSED or host.camera != news.camera or not self._is_near(host, news.started_at):
            return False
        # An alarm that nothing explains must alert in its own right, and not pass as more of what is known.
        if news.alarm_ids and news.status is Status.UNVERIFIED and host.status is Status.CONFIRMED:
            return False
        # A fight gets its own incident, or on a busy camera it would be filed under the morning's first passer-by.
        return host.category is news.category and len(host.alarm_ids) + len(news.alarm_ids) <= MAX_ALARMS

    def _is_near(self, incident: Incident, moment: datetime) -> bool:
        return (moment - incident.last_seen_at).total_seconds() <= self._join_s


def leads(news: Incident, host: Incident | None) -> bool:
    """Whether its label, words and picture would be the ones to show."""
    return host is None or _weight(news) > _weight(host)


def joined(host: Incident | None, news: Incident) -> Incident:
    if host is None:
        return news
    lead, other = (news, host) if leads(news, host) else (host, news)
    last_seen_at = max(host.last_seen_at, news.last_seen_at)
    return lead.but(
        id=host.id,
        severity=max(host.severity, news.severity),
        priority=max(host.priority, news.priority, key=lambda priority: priority.rank),
        started_at=min(host.started_at, news.started_at),
        last_seen_at=last_seen_at,
        ended_at=host.ended_at and last_seen_at,
        alarm_ids=tuple(dict.fromkeys(host.alarm_ids + news.alarm_ids)),
        snapshot=lead.snapshot or other.snapshot,
        clip=lead.clip or other.clip,
        clips=tuple(dict.fromkeys(host.clips + news.clips)),
    )


def _weight(incident: Incident) -> tuple[int, bool, int, float]:
    """What it is comes first; then that somebody raised an alarm; then how closely it was looked at, and how surely."""
    if incident.status is not Status.CONFIRMED:
        kind = 0 if incident.status is Status.DISMISSED else 3 if incident.alarm_ids else 1
    elif incident.category is not Category.ACTIVITY:
        kind = 6
    else:
        kind = {labels.PERSON: 5, labels.VEHICLE: 4}.get(incident.label, 2)
    return kind, bool(incident.alarm_ids), len(incident.trace), round(incident.severity, 1)
