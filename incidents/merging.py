"""Two incidents as one."""

from collections.abc import Iterable

from domain import labels
from domain.incident import Incident, Priority
from domain.labels import Category
from domain.verdict import Status

MAX_NOTES = 5


def leads(news: Incident, host: Incident | None) -> bool:
    """Whether its label, words and picture would be the ones to show."""
    return host is None or weight(news) > weight(host)


def joined(host: Incident | None, news: Incident) -> Incident:
    if host is None:
        return news
    lead, other = (news, host) if leads(news, host) else (host, news)
    last_seen_at = max(host.last_seen_at, news.last_seen_at)
    faulty = _each_once(host.faulty, news.faulty)
    is_blind_with_alarm = lead.label in labels.BLINDING and bool(host.alarm_ids or news.alarm_ids)
    return lead.but(
        id=host.id,
        severity=max(host.severity, news.severity),
        priority=Priority.HIGH if is_blind_with_alarm else max(host.priority, news.priority, key=lambda it: it.rank),
        started_at=min(host.started_at, news.started_at),
        last_seen_at=last_seen_at,
        ended_at=last_seen_at if host.ended_at and not faulty else None,
        description=_described(lead, other),
        alarm_ids=_each_once(host.alarm_ids, news.alarm_ids),
        alarm_types=_each_once(host.alarm_types, news.alarm_types),
        last_alarm_at=max(filter(None, (host.last_alarm_at, news.last_alarm_at)), default=None),
        notes=_each_once(host.notes, news.notes)[:MAX_NOTES],
        people=max(host.people, news.people),
        acknowledged_at=host.acknowledged_at,
        mark=host.mark,
        cameras=_each_once(host.cameras, news.cameras),
        labels=_each_once(host.labels, news.labels),
        faulty=faulty,
        linked=_each_once(host.linked, news.linked),
        snapshot=lead.snapshot or other.snapshot,
        clip=lead.clip or other.clip,
        clips=_each_once(host.clips, news.clips),
    )


def weight(incident: Incident) -> tuple[int, bool, int, float]:
    """What it is comes first; then that somebody raised an alarm; then how closely it was looked at, and how surely."""
    if incident.category is Category.FAULT:
        return 9, False, 0, 0  # one outage keeps its first words
    if incident.status is not Status.CONFIRMED:
        kind = 0 if incident.status is Status.DISMISSED else 3 if incident.alarm_ids else 1
    elif incident.category is Category.ANOMALY:
        kind = {labels.LOITERING: 6, labels.FIRE: 8}.get(incident.label, 7)
    else:
        kind = {labels.PERSON: 5, labels.VEHICLE: 4}.get(incident.label, 2)
    return kind, bool(incident.alarm_ids), len(incident.trace), round(incident.severity, 1)


def _described(lead: Incident, other: Incident) -> str:
    if lead.category is not Category.FAULT:
        return lead.description
    if other.category is Category.FAULT:
        return lead.description + ("" if other.camera in lead.cameras else f" So is {other.camera}.")
    is_news = not lead.alarm_ids or (other.status is Status.CONFIRMED and other.label not in lead.labels)
    seen = f": {other.description}" if other.status is Status.CONFIRMED else "."
    return lead.description + (f" There was an alarm at {other.camera}{seen}" if is_news else "")


def _each_once(*groups: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))
