"""Fetches the default detector's weights, without importing ultralytics."""

import time
import zipfile
from pathlib import Path

import httpx

from configs.models import DEFAULT_DETECTOR, cache_dir
from models.cache import made_once

URL = f"https://github.com/ultralytics/assets/releases/download/v8.4.0/{DEFAULT_DETECTOR}"
RETRY_AFTER_S = 24 * 3600
TIMEOUT = httpx.Timeout(20, connect=3)


def default_weights() -> Path | None:
    """None when they can't be had. A failure is remembered for a day, so that a closed network slows one start."""
    try:
        return made_once(DEFAULT_DETECTOR, _download)
    except ConnectionError:
        return None


def _download(target: Path) -> None:
    failed = cache_dir() / f"{DEFAULT_DETECTOR}.unreachable"
    if failed.exists() and time.time() - failed.stat().st_mtime < RETRY_AFTER_S:
        raise ConnectionError(URL)
    try:
        target.write_bytes(httpx.get(URL, follow_redirects=True, timeout=TIMEOUT).raise_for_status().content)
        zipfile.ZipFile(target).close()  # a captive portal answers 200 too
    except (httpx.HTTPError, zipfile.BadZipFile) as error:
        failed.touch()
        raise ConnectionError(URL) from error
