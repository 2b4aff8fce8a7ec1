"""When a change to an incident is worth telling somebody, and whom."""

import hashlib

from pydantic import SecretStr

from configs.notify import Route
from configs.settings import Settings
from configs.sites import site_of
from domain.alarm import MOTION
from domain.incident import Incident
from domain.labels import SYSTEM, Category
from incidents.merging import weight

QUIET_S = 300
RECOVERED = "recovered"


def news_in(before: Incident, after: Incident) -> str | None:
    """Why somebody who was told of `before` should be told again."""
    if before.faulty and not after.faulty:
        return RECOVERED
    if len(after.alarm_ids) > len(before.alarm_ids) and after.last_alarm_at:
        is_after_quiet = (after.last_alarm_at - (before.last_alarm_at or before.started_at)).total_seconds() >= QUIET_S
        is_other_kind = set(after.alarm_types) - {MOTION, *before.alarm_types}
        if before.acknowledged_at or is_after_quiet or is_other_kind or (before.faulty and not before.alarm_ids):
            return "another alarm"
    is_event = after.category is Category.ANOMALY and after.label not in before.labels
    if weight(after)[0] > weight(before)[0] or is_event:
        return "worse"
    return "another person" if after.people > before.people and (before.people or after.faulty) else None


def is_for(route: Route, incident: Incident, settings: Settings) -> bool:
    if not incident.can_alert or incident.priority.rank < route.priority.rank:
        return False
    is_here = any(it in (SYSTEM, *route.cameras) or site_of(settings, it) in route.sites for it in incident.cameras)
    # An alarm that has joined a fault is still an alarm to a route that takes no faults.
    categories = {incident.category, *([Category.ACTIVITY] if incident.faulty and incident.alarm_ids else [])}
    return (is_here or not (route.cameras or route.sites)) and bool(categories & set(route.categories or Category))


def routes_of(settings: Settings) -> dict[str, Route]:
    """By a name that outlives a restart and edits to other routes, and gives no address away."""
    routes: dict[str, Route] = {}
    for route in settings.notify:
        name = hashlib.sha256(
            str((route.url or route.webhook or SecretStr("")).get_secret_value()).encode()
        ).hexdigest()[:12]
        while name in routes:
            name += "+"
        routes[name] = route
    return routes
