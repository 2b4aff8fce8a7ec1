"""Drains the outbox for the coordinator. Each route has a thread, so that a dead receiver holds up no other."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

import structlog

from configs.settings import Settings
from connectors.senders import Sender, sender_for
from domain.errors import DeliveryError
from domain.incident import Incident
from domain.notice import Notice
from incidents.news import is_for, routes_of
from incidents.outbox import Outbox

log = structlog.get_logger()

REST_S = 1.0
PATIENCE_S = 120.0
"""A receiver that fails for this long is a fault of the system."""


@dataclass
class _Lane:
    number: int
    sender: Sender
    thread: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))
    flight: tuple[Notice, Future[None]] | None = None
    resting_until_s: float = 0.0
    failing_since_s: float | None = None
    cause: str = ""


class Courier:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._routes = settings, routes_of(settings)
        self._lanes = {
            name: _Lane(number, sender_for(route, settings))
            for number, (name, route) in enumerate(self._routes.items(), 1)
        }

    @property
    def is_busy(self) -> bool:
        return any(lane.flight for lane in self._lanes.values())

    def problems(self, now_s: float) -> list[str]:
        failing = [it for it in self._lanes.values() if now_s - (it.failing_since_s or now_s) >= PATIENCE_S]
        return [f"Notifier {lane.number} fails: {lane.cause}." for lane in failing]

    def collect(self, outbox: Outbox, now_s: float) -> None:
        for lane in self._lanes.values():
            if lane.flight and lane.flight[1].done():
                notice, error = lane.flight[0], lane.flight[1].exception()
                lane.flight = None
                if error:
                    self._note_failure(lane, error, now_s)
                    outbox.failed(notice, now_s)
                else:
                    lane.failing_since_s = None
                    outbox.delivered(notice, now_s)

    def dispatch(self, outbox: Outbox, now_s: float) -> None:
        """Only after a commit."""
        for name, lane in self._lanes.items():
            if not lane.flight and now_s >= lane.resting_until_s and (notice := outbox.next_for(name, now_s)):
                lane.flight = notice, lane.thread.submit(lane.sender.send, notice)

    def cry_out(self, incident: Incident) -> None:
        """Past the outbox, once, for when the database can't be written."""
        for name, lane in self._lanes.items():
            if is_for(self._routes[name], incident, self._settings):
                notice = Notice(id=f"msg_{incident.id}_{lane.number}", route=name, why="new", incident=incident)
                lane.thread.submit(lane.sender.send, notice)

    def _note_failure(self, lane: _Lane, error: BaseException, now_s: float) -> None:
        lane.cause = str(error) if isinstance(error, DeliveryError) else type(error).__name__
        lane.resting_until_s = now_s + max(error.rest_s if isinstance(error, DeliveryError) else 0, REST_S)
        if lane.failing_since_s is None:
            lane.failing_since_s = now_s
            log.warning("A notification failed, and will be tried again.", notifier=lane.number, cause=lane.cause)
