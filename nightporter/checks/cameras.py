"""Each camera: whether it sends a picture, and whether it could do so more cheaply."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from agents.overview import overview
from broker.addresses import addresses
from broker.cameras import load_state
from broker.connection import Broker
from cameras.peeking import survey
from cameras.source import LoginRefusedError
from configs.settings import Settings
from domain.bulletin import Bulletin, Facts
from domain.errors import VideoError
from domain.presence import CameraStatus
from nightporter.checks.check import Check, advice, failed

AT_ONCE = 32
ENOUGH_PIXELS = 1280 * 720
SHORT_GOP_S = 2.2


def check_cameras(settings: Settings) -> Iterator[Check]:
    if not settings.cameras:
        yield advice("cameras", "None is set up.", "Add one under `cameras:`, or run `nightporter camera add HOST`.")
    broker = Broker(addresses(settings))
    held = overview(broker, settings).cameras

    def check(name: str) -> Check:
        try:
            # Some cameras allow one client, so one that is held is not opened again.
            seen = _as_held(broker, name, held[name]) if name in held else survey(settings.cameras[name].location())
        except VideoError as error:
            is_login = isinstance(error, LoginRefusedError)
            fix = "Check `username` and `password`." if is_login else "Check its `url`, its power and its network."
            return failed(f"camera {name}", f"It gives no video: {error}.", fix)
        return _judged(f"camera {name}", *seen)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(check, settings.cameras)


def _as_held(broker: Broker, name: str, status: CameraStatus) -> tuple[Facts, float]:
    bulletin = load_state(broker, name, Bulletin)
    if status.problem or not (bulletin and bulletin.facts):
        raise VideoError(status.problem or "it has sent no picture yet")
    return bulletin.facts, status.gop_s or 0


def _judged(name: str, facts: Facts, gop_s: float) -> Check:
    detail, tips = f"{facts}, a keyframe every {gop_s:.1f} s.", []
    if facts.width * facts.height > ENOUGH_PIXELS:
        tips.append("Its substream, at 720p or less, would save most of its CPU.")
    if gop_s > SHORT_GOP_S:
        tips.append(f"A GOP of one second (an I-frame interval of {facts.rate_hz:.0f}) would save CPU.")
    return advice(name, detail, " ".join(tips)) if tips else Check(name=name, detail=detail)
