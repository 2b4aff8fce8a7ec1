"""When a camera is armed: stretches of the week such as `mon-fri 18:00-08:00`, on the wall clock of a named zone."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator

from configs.section import OneOrMore

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_GROUPS = {"daily": "mon-sun", "weekdays": "mon-fri", "weekends": "sat-sun"}
_HOURS = re.compile(r"(\d{1,2})[:.](\d\d)-(\d{1,2})[:.](\d\d)$")
_DAY, _WEEK = 24 * 60, 7 * 24 * 60


@lru_cache(maxsize=1024)
def minutes_of(stretch: str) -> tuple[tuple[int, int], ...]:
    """Each start, in minutes after Monday's midnight, with its length. A night belongs to the day that it starts on."""
    text = re.sub(r"\s*(?:-|\N{EN DASH}|\bto\b)\s*", "-", stretch.lower().strip())
    start, length = 0, _DAY
    if hours := _HOURS.search(text):
        hour, minute, last_hour, last_minute = map(int, hours.groups())
        start, end = 60 * hour + minute, 60 * last_hour + last_minute
        if max(minute, last_minute) > 59 or start >= _DAY or end > _DAY:
            raise ValueError(f"`{stretch}` has a time that no day has")
        text, length = text[: hours.start()], (end - start) % _DAY or _DAY
    days: list[int] = []
    for part in text.replace(",", " ").split() or ["daily"]:
        first, _, last = _GROUPS.get(part, part).partition("-")
        begin, end = (_day(name, stretch) for name in (first, last or first))
        days += [(begin + step) % 7 for step in range((end - begin) % 7 + 1)]
    return tuple((day * _DAY + start, length) for day in days)


def _day(name: str, stretch: str) -> int:
    for number, day in enumerate(DAYS):
        if len(name) >= 2 and day.startswith(name):
            return number
    raise ValueError(f"`{stretch}` is not like `mon-fri 18:00-08:00`, `sat,sun` or `22:00-06:00`")


def _stretch(text: str) -> str:
    minutes_of(text)
    return text


def _zone(name: str) -> str:
    known = {zone.lower(): zone for zone in available_timezones()}
    if (spelling := name.strip().lower().replace(" ", "_")) not in known:
        raise ValueError(f"`{name}` is not a time zone. Use a name such as Europe/Berlin")
    return known[spelling]


Stretches = Annotated[list[Annotated[str, AfterValidator(_stretch)]], OneOrMore]
ZoneName = Annotated[str, AfterValidator(_zone)]


@dataclass(frozen=True)
class Schedule:
    stretches: tuple[str, ...]
    zone: ZoneInfo

    def is_armed(self, time_s: float) -> bool:
        local = datetime.fromtimestamp(time_s, self.zone)
        minute = local.weekday() * _DAY + local.hour * 60 + local.minute
        return any((minute - start) % _WEEK < length for it in self.stretches for start, length in minutes_of(it))

    def next_change_s(self, time_s: float) -> float | None:
        now, first_s = self.is_armed(time_s), time_s - time_s % 60 + 60
        later_s = (first_s + 60 * minute for minute in range(_WEEK + 60))
        return next((moment_s for moment_s in later_s if self.is_armed(moment_s) != now), None)
