"""A notification's words: what, where and when, for somebody who has just woken."""

from typing import NamedTuple

from configs.settings import Settings
from configs.sites import local_time
from domain.incident import Incident
from domain.notice import Notice

_LEADS = {"new": "", "worse": "Now: ", "recovered": "Recovered: "}


class Words(NamedTuple):
    title: str
    text: str
    local_time: str
    link: str | None

    @property
    def body(self) -> str:
        return "\n".join(filter(None, (self.text, self.link)))


def words_for(notice: Notice, settings: Settings) -> Words:
    incident, base = notice.incident, settings.dashboard.public_url
    lead = _LEADS.get(notice.why, f"{notice.why.capitalize()}: ")
    sentence = "It works again." if notice.why == "recovered" else incident.description
    lines = [f"{sentence} ({incident.camera}, {_when(incident, settings)})"]
    if notice.count > 1:
        lines += [f"{notice.count - 1} more were held back:"]
        lines += [f"{_when(it, settings)} {it.headline}" for it in notice.also]
    return Words(
        title=" ".join(f"{lead}{incident.headline}".split()),
        text="\n".join(lines),
        local_time=local_time(settings, incident.camera, incident.last_seen_at).isoformat(timespec="seconds"),
        link=base and base.rstrip("/") + (f"/incidents/{incident.id}" if incident.id else "/"),
    )


def _when(incident: Incident, settings: Settings) -> str:
    return f"{local_time(settings, incident.camera, incident.last_seen_at):%a %H:%M:%S}"
