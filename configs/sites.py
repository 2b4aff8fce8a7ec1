"""What a camera takes from its site, and from the settings as a whole."""

from datetime import datetime
from zoneinfo import ZoneInfo

from configs.cameras import SiteSettings
from configs.schedule import Schedule
from configs.settings import Settings
from domain.rules import Area, Rules
from domain.standing import Decisions

VIDEO_FRAMES = 16


def site_of(settings: Settings, camera: str) -> str | None:
    return settings.cameras[camera].site if camera in settings.cameras else None


def are_neighbours(settings: Settings, one: str, other: str) -> bool:
    """Either names the other; or they share a site, and neither names any."""
    first, second = settings.cameras.get(one), settings.cameras.get(other)
    if first is None or second is None:
        return False
    if first.neighbours is None and second.neighbours is None:
        return first.site is not None and first.site == second.site
    return other in (first.neighbours or ()) or one in (second.neighbours or ())


def schedule_of(settings: Settings, name: str) -> Schedule | None:
    """None if it is always armed."""
    if (camera := settings.cameras.get(name)) is None:
        return None
    site = settings.sites.get(camera.site or "", SiteSettings())
    armed = site.armed if camera.armed is None else camera.armed
    zone = camera.timezone or site.timezone or settings.timezone
    return Schedule(tuple(armed), ZoneInfo(zone)) if armed is not None and zone else None


def local_time(settings: Settings, name: str, moment: datetime) -> datetime:
    """In the camera's zone, or failing that this machine's."""
    camera = settings.cameras.get(name)
    zone = camera and (camera.timezone or settings.sites.get(camera.site or "", SiteSettings()).timezone)
    return moment.astimezone(ZoneInfo(key) if (key := zone or settings.timezone) else None)


def is_armed(settings: Settings, decisions: Decisions, camera: str, time_s: float) -> bool:
    override = decisions.arming.get(camera)
    if override and (override.until_s is None or time_s < override.until_s):
        return override.is_armed
    schedule = schedule_of(settings, camera)
    return schedule is None or schedule.is_armed(time_s)


def rules_of(settings: Settings, name: str) -> Rules:
    frames = VIDEO_FRAMES if settings.memovad.backbone else 0
    if (camera := settings.cameras.get(name)) is None:
        return Rules(loiter_s=settings.incidents.loiter_s, router=settings.semantic.router, frames=frames)
    return Rules(
        router=camera.router or settings.semantic.router,
        frames=frames,
        area=Area(**{kind: tuple(getattr(camera, kind).values()) for kind in Area.model_fields}),
        policy=camera.policy,
        watch=camera.watch,
        loiter_s=settings.incidents.loiter_s if camera.loiter_s is None else camera.loiter_s,
    )
