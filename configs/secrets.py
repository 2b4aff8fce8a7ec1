"""Secrets that Nightporter makes for itself, where the settings give none."""

import base64
import hashlib
import hmac
import os
import secrets
import tempfile
from contextlib import suppress

from configs.settings import Settings


def dashboard_token(settings: Settings) -> str:
    given = settings.dashboard.token
    return given.get_secret_value() if given else _kept(settings, "token", secrets.token_urlsafe(24))


def webhook_secret(settings: Settings) -> str:
    return _kept(settings, "webhook_secret", f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}")


def camera_key(token: str, camera: str) -> str:
    return derived(token, f"alarms of {camera}")


def derived(token: str, purpose: str) -> str:
    """Good for that purpose alone, and it does not give the token away."""
    return hmac.new(token.encode(), purpose.encode(), hashlib.sha256).hexdigest()[:32]


def _kept(settings: Settings, name: str, fresh: str) -> str:
    path = settings.made_data_dir() / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            print(fresh, file=draft, flush=True)
            os.link(draft.name, path)  # of two processes that start together, the first one's stands
    return path.read_text("utf-8-sig").strip() or fresh
