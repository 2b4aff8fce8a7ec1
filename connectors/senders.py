"""Ways for a notification to go out. Errors never quote an address, which may be a secret."""

import base64
import json
import math
from contextlib import suppress
from datetime import UTC, datetime
from typing import Protocol

import httpx
from standardwebhooks import Webhook
lazy import apprise
lazy from apprise import NotifyFormat, NotifyType
lazy from apprise.attachment.memory import AttachMemory

from configs.notify import Route
from configs.secrets import webhook_secret
from configs.settings import Settings
from connectors.wording import words_for
from domain.errors import DeliveryError, SettingsError
from domain.incident import Priority
from domain.notice import Notice

TIMEOUT_S = 10
MAX_REST_S = 3600


class Sender(Protocol):
    def send(self, notice: Notice) -> None:
        """Raises DeliveryError."""


class AppriseSender:
    def __init__(self, url: str, settings: Settings) -> None:
        self._settings = settings
        self._apprise = apprise.Apprise(asset=apprise.AppriseAsset(async_mode=False, app_id="Nightporter"))
        if not self._apprise.add(url):
            raise SettingsError("notify: a `url` is not one that Apprise knows. For a plain address, use `webhook`.")

    def send(self, notice: Notice) -> None:
        words, jpeg = words_for(notice, self._settings), _snapshot(notice, self._settings)
        urgency = NotifyType.FAILURE if notice.incident.priority is Priority.HIGH else NotifyType.WARNING
        kind = NotifyType.SUCCESS if notice.why == "recovered" else urgency
        # A service that refuses the picture must not cost the words, so every third attempt goes without it.
        attach = AttachMemory(jpeg, "snapshot.jpg", "image/jpeg") if jpeg and notice.attempts % 3 != 2 else None
        if not self._apprise.notify(words.body, words.title, kind, NotifyFormat.TEXT, attach=attach):
            raise DeliveryError("it did not take the notification")


class WebhookSender:
    """Standard Webhooks 1.0."""

    def __init__(self, url: str, secret: str, settings: Settings) -> None:
        self._url, self._settings = url, settings
        self._client = httpx.Client(timeout=TIMEOUT_S)
        try:
            self._signer = Webhook(secret)
        except ValueError, RuntimeError:
            raise SettingsError("notify: a `secret` must be `whsec_` and base64.") from None

    def send(self, notice: Notice) -> None:
        jpeg, now = _snapshot(notice, self._settings), datetime.now(UTC)
        data = words_for(notice, self._settings)._asdict() | {
            "camera": notice.incident.camera,
            "why": notice.why,
            "snapshot_jpeg": jpeg and base64.b64encode(jpeg).decode(),
            **notice.model_dump(mode="json", include={"incident", "also", "count"}),
        }
        body = json.dumps(
            {"type": "incident.alert", "timestamp": notice.incident.last_seen_at.isoformat(), "data": data}
        )
        headers = {
            "content-type": "application/json",
            "webhook-id": notice.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(notice.id, now, body),
        }
        try:
            response = self._client.post(self._url, content=body, headers=headers)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise DeliveryError(f"it can't be reached ({type(error).__name__})") from None
        if not response.is_success:
            stated = response.headers.get("Retry-After", "")
            rest_s = min(int(stated), MAX_REST_S) if stated.isascii() and stated.isdigit() else 0
            is_gone = response.status_code == httpx.codes.GONE
            raise DeliveryError(f"it answered with HTTP status {response.status_code}", math.inf if is_gone else rest_s)


def sender_for(route: Route, settings: Settings) -> Sender:
    if route.webhook:
        secret = route.secret.get_secret_value() if route.secret else webhook_secret(settings)
        return WebhookSender(route.webhook.get_secret_value(), secret, settings)
    return AppriseSender(route.url.get_secret_value() if route.url else "", settings)


def _snapshot(notice: Notice, settings: Settings) -> bytes | None:
    with suppress(OSError):
        return (settings.data_dir / notice.incident.snapshot).read_bytes() if notice.incident.snapshot else None
    return None
