"""`nightporter notify --test`."""

import time

from configs.settings import Settings
from connectors.senders import sender_for
from domain.assessment import Assessment, Outcome
from domain.errors import DeliveryError, NightporterError, SettingsError
from domain.labels import SYSTEM
from domain.notice import Notice
from domain.task import Finding
from domain.video import Span
from incidents.judging import incident_of


def try_notifiers(settings: Settings) -> None:
    if not settings.notify:
        raise SettingsError("No notifier is set. Add one under `notify:` in the settings.")
    seen = Assessment(outcome=Outcome.FOUND, label="test", reason="Notifications from Nightporter reach you here.")
    incident = incident_of(Finding(camera=SYSTEM, span=Span(time.time(), time.time()), assessment=seen), settings)
    failures = 0
    for number, sender in enumerate([sender_for(route, settings) for route in settings.notify], 1):
        try:
            sender.send(Notice(route="", why="new", incident=incident.but(id="")))
            print(f"Notifier {number}: sent.")
        except DeliveryError as error:
            print(f"Notifier {number} failed: {error}.")
            failures += 1
    if failures:
        raise NightporterError(f"{failures} of {len(settings.notify)} notifiers failed.")
