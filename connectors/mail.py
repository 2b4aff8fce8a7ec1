"""Alarms by e-mail, from recorders that can send nothing else. `gate@anything` is an alarm at the gate."""

import email
import email.policy
import hmac
import logging
import re
import threading
import time
import warnings
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult, Envelope, LoginPassword

from configs.settings import Settings
from connectors.home_assistant import slug
from connectors.pushes import kind_of
from connectors.sources import Inlet
from domain.alarm import UNKNOWN_TIME, AlarmPayload
from domain.errors import SourceError

MAX_BYTES = 16 * 2**20
ZONE_STEP_S = 900
_EVENT = re.compile(r"(?:event type|alarm event):[ \t]*([^\r\n<]+)", re.IGNORECASE)
_TIMES = {
    "%Y-%m-%d,%H:%M:%S": re.compile(r"EVENT TIME:\s*([\d-]+,[\d:]+)"),
    "%d/%m/%Y %H:%M:%S": re.compile(r"Start Time\(D/M/Y H:M:S\):\s*([\d/]+ [\d:]+)"),
}


class MailSource:
    name = "email"

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.email
        self._cameras = {
            spelling.lower(): name for name in settings.cameras for spelling in (slug(name), name.replace(" ", "_"))
        }
        self._inlet: Inlet

    def listen(self, inlet: Inlet, stop: threading.Event) -> None:
        self._inlet, own = inlet, self._settings
        logging.getLogger("mail.log").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", "Requiring AUTH while not requiring TLS")  # such recorders have no TLS
        login: dict[str, Any] = {"authenticator": self._admit, "auth_required": True, "auth_require_tls": False}
        server = Controller(
            self, own.host, own.port or 0, server_hostname="nightporter", data_size_limit=MAX_BYTES, **login
        )
        try:
            server.start()
        except OSError as error:
            raise SourceError(f"it can't listen on {own.host}:{own.port} ({error.strerror})") from None
        inlet.up()
        stop.wait()
        server.stop()

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Envelope) -> str:
        for address in envelope.rcpt_tos:
            name, _, kind = address.rpartition("@")[0].strip('"').partition("+")
            self._inlet.take(
                partial(
                    alarm_in,
                    self._cameras.get(name.lower(), name or address),
                    kind,
                    envelope.original_content or b"",
                    time.time(),
                )
            )
        return "250 OK"

    def _admit(self, _server: Any, _session: Any, _envelope: Any, _mechanism: str, given: LoginPassword) -> AuthResult:
        own = self._settings
        wanted = own.username.encode() + b"\0" + (own.password.get_secret_value() if own.password else "").encode()
        return AuthResult(success=hmac.compare_digest(given.login + b"\0" + given.password, wanted), handled=False)


def alarm_in(camera: str, kind: str, content: bytes, now_s: float) -> AlarmPayload | None:
    try:
        mail = email.message_from_bytes(content, policy=email.policy.default)
        subject, body = str(mail.get("subject", ""))[:200], mail.get_body(("plain", "html"))
        text, sent = str(body.get_content()) if body else "", getattr(mail.get("date"), "datetime", None)
    except LookupError, AttributeError, ValueError, RecursionError:
        subject, text, sent = "", "", None  # that it came is the alarm
    event = match[1].strip() if (match := _EVENT.search(text)) else None
    if event and event.lower().endswith((" end", "heartbeat")):
        return None
    return AlarmPayload.checked(
        camera=camera,
        type=kind or kind_of(event or subject, otherwise=event or "e-mail"),
        time=_stated_s(text, now_s) or (sent.isoformat() if sent else UNKNOWN_TIME),
        source="e-mail",
        note=subject,
    )


def _stated_s(text: str, now_s: float) -> float | None:
    """Mail is slow, so the event's own time matters. It has no zone: the one that puts it nearest to now is taken."""
    for layout, pattern in _TIMES.items():
        if match := pattern.search(text):
            with suppress(ValueError):
                local_s = datetime.strptime(match[1], layout).replace(tzinfo=UTC).timestamp()
                return local_s + round((now_s - local_s) / ZONE_STEP_S) * ZONE_STEP_S
    return None
