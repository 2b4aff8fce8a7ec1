"""What all commands share: two options, their settings, and their exit status."""

import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from domain.errors import NightporterError, SettingsError
lazy from configs.loading import cameras_from_flags, load_settings
lazy from configs.logs import configure_logs
lazy from configs.settings import Settings

Config = Annotated[
    Path | None, Option("-c", "--config", metavar="FILE", help="Settings. [default: ./nightporter.yaml]")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Profile = Annotated[
    str | None, Option(metavar="NAME", help="default; objects, which loads no semantic model; memovad; or paper.")
]


def settings_from(config: Path | None, profile: str | None, cameras: list[str] | None = None) -> Settings:
    return load_settings(config, {"profile": profile, "cameras": cameras_from_flags(cameras or [])})


@contextmanager
def invoked(
    command: str,
    config: Path | None,
    profile: str | None,
    cameras: list[str] | None = None,
    on_bad_settings: Callable[[SettingsError], None] | None = None,
) -> Iterator[Settings]:
    """Gives a command its settings, and turns how it ends into an exit status."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a camera's name need not fit the terminal's encoding
    try:
        settings = settings_from(config, profile, cameras)
        configure_logs(command, settings.log_level)
        yield settings
    except KeyboardInterrupt:
        sys.stdout.flush()
        os._exit(0)  # a model may be halfway through loading
    except NightporterError as error:
        if on_bad_settings and isinstance(error, SettingsError):
            on_bad_settings(error)
        print(error, file=sys.stderr)
        raise typer.Exit(2 if isinstance(error, SettingsError) else 1) from None
