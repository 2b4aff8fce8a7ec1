"""The incidents that can still grow, and which of them a new finding belongs to. One happening is one incident."""

from collections.abc import Iterable
from datetime import datetime

from configs.settings import Settings
from configs.sites import are_neighbours, site_of
from domain import labels
from domain.incident import Incident, Priority
from domain.labels import Category
from domain.verdict import Status
from incidents.merging import weight

MAX_ALARMS = 200
"""A sensor that never stops begins a new incident after this many."""
YOUNG_S = 600
"""An older incident takes in no other camera, and an older fault no alarm: far down the list, they would go unseen."""


class OpenIncidents:
    def __init__(self, settings: Settings, incidents: Iterable[Incident] = ()) -> None:
        self._settings = settings
        self._open = {incident.id: incident for incident in incidents}

    @property
    def faults(self) -> list[Incident]:
        return [incident for incident in self._open.values() if incident.faulty]

    def in_context(self, news: Incident) -> Incident:
        """An alarm on a blind camera, or next to one, is never dismissed and is always of high priority."""
        blind = [fault for fault in self.faults if news.alarm_ids and self._blinds(fault, news)]
        if not blind:
            return news
        if news.status is not Status.CONFIRMED and news.label == labels.UNKNOWN:
            own = next((fault for fault in blind if news.camera in fault.faulty), None)
            cause = (
                f"The camera has a fault: {labels.in_words(own.label)}."
                if own
                else f"Next to it, {blind[0].faulty[0]} is blind."
            )
            news = news.but(status=Status.UNVERIFIED, ended_at=None, description=f"{news.description} {cause}")
        return news.but(priority=Priority.HIGH, linked=tuple(it.id for it in blind if not _is_young(it, news)))

    def host_of(self, news: Incident) -> Incident | None:
        takes = self._takes_fault if news.faulty else self._takes
        hosts = [host for host in self._open.values() if takes(host, news)]
        return max(hosts, key=lambda host: (bool(host.faulty), host.camera == news.camera, weight(host)), default=None)

    def recovered(self, camera: str, label: str, moment: datetime) -> Incident | None:
        """The fault, without that camera. It has ended if no other is left."""
        fault = next((it for it in self.faults if it.label == label and camera in it.faulty), None)
        if fault is None:
            return None
        faulty, moment = tuple(it for it in fault.faulty if it != camera), max(moment, fault.last_seen_at)
        return fault.but(faulty=faulty, last_seen_at=moment, ended_at=None if faulty else moment)

    def keep(self, incident: Incident) -> None:
        """A dismissed alarm stays at hand for a moment, because a fault may yet come to light beside it."""
        self._open[incident.id] = incident
        if incident.ended_at and incident.status is not Status.DISMISSED:
            del self._open[incident.id]

    def gone_quiet(self, now: datetime) -> list[Incident]:
        """Those that nothing more can join, as ended."""
        quiet = [it for it in self._open.values() if not it.faulty and not self._is_near(it, now)]
        for incident in quiet:
            del self._open[incident.id]
        return [incident.but(ended_at=incident.last_seen_at) for incident in quiet if not incident.ended_at]

    def _takes(self, host: Incident, news: Incident) -> bool:
        if Status.DISMISSED in (host.status, news.status) or len(host.alarm_ids) + len(news.alarm_ids) > MAX_ALARMS:
            return False
        if host.faulty:
            return bool(news.alarm_ids) and self._blinds(host, news) and _is_young(host, news)
        # An alarm that nothing explains must alert in its own right, and not pass as more of what is known.
        if news.alarm_ids and news.status is Status.UNVERIFIED and host.status is Status.CONFIRMED:
            return False
        is_here = news.camera in host.cameras or (_is_young(host, news) and self._are_close(host.cameras, news.cameras))
        # A fight gets its own incident, or on a busy camera it would be filed under the morning's first passer-by.
        return is_here and self._is_near(host, news.started_at) and _is_event(host) == _is_event(news)

    def _takes_fault(self, host: Incident, news: Incident) -> bool:
        if not host.faulty:
            return bool(host.alarm_ids) and self._blinds(news, host) and self._is_near(host, news.started_at)
        site = site_of(self._settings, news.camera)
        is_site_down = news.label == labels.CAMERA_OFFLINE and site and site == site_of(self._settings, host.camera)
        is_together = abs((news.started_at - host.started_at).total_seconds()) <= self._settings.incidents.join_s
        return host.label == news.label and (news.camera in host.faulty or bool(is_site_down and is_together))

    def _blinds(self, fault: Incident, other: Incident) -> bool:
        return fault.label in labels.BLINDING and self._are_close(fault.faulty, other.cameras)

    def _are_close(self, some: Iterable[str], others: tuple[str, ...]) -> bool:
        return any(one == other or are_neighbours(self._settings, one, other) for one in some for other in others)

    def _is_near(self, incident: Incident, moment: datetime) -> bool:
        return (moment - incident.last_seen_at).total_seconds() <= self._settings.incidents.join_s


def _is_young(host: Incident, news: Incident) -> bool:
    return (news.started_at - host.started_at).total_seconds() <= YOUNG_S


def _is_event(incident: Incident) -> bool:
    """Loitering is only a visit that has gone on for too long."""
    return incident.category is Category.ANOMALY and incident.label != labels.LOITERING
