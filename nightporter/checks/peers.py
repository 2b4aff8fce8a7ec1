"""Notifiers and the other servers that the settings name. Each is connected to, and told nothing."""

import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

from configs.settings import Settings
from connectors.senders import sender_for
from domain.errors import SettingsError
from nightporter.checks.check import Check, advice, failed

TIMEOUT_S = 4
_PORTS = {"http": 80, "https": 443, "mqtt": 1883, "mqtts": 8883}
_TRY = "`nightporter notify --test` sends one."


def check_peers(settings: Settings) -> Iterator[Check]:
    if not settings.notify:
        yield advice("notifiers", "None is set, so nobody will be woken.", "Add one under `notify:`.")
    for number, route in enumerate(settings.notify, 1):
        name = f"notifier {number}"
        try:
            sender_for(route, settings)
        except SettingsError as error:
            yield failed(name, str(error), "Mend it under `notify:`.")
            continue
        if route.webhook:
            yield _reached(name, route.webhook.get_secret_value(), "its `webhook`", _TRY)
        else:
            yield Check(name=name, detail=f"Apprise knows its URL. {_TRY}")
    if settings.mqtt.url:
        yield _reached("mqtt", settings.mqtt.url.get_secret_value(), "`mqtt.url`")
    if settings.semantic.enabled and settings.models.vlm.url:
        yield _reached("vlm", settings.models.vlm.url, "`models.vlm.url`")


def _reached(name: str, url: str, key: str, more: str = "") -> Check:
    try:
        parts = urlsplit(url)
        socket.create_connection((parts.hostname, parts.port or _PORTS[parts.scheme]), TIMEOUT_S).close()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        return failed(name, f"It can't be reached: {cause}.", f"Check {key}, and that the server runs.")
    return Check(name=name, detail=f"Its server answers. {more}".strip())
