"""`nightporter up`."""

import json
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from broker.addresses import cli_options
from broker.alarms import ALARMS
from configs.settings import Settings
from nightporter.reloading import Reloader
from nightporter.system import System, running


def up(settings: Settings, file: Path, reload: Callable[[], Settings]) -> None:
    if not settings.cameras:
        print(
            "No camera is set up, so every alarm will be unverified. Add one with --camera NAME=URL.", file=sys.stderr
        )
    if not settings.notify:
        print("No notifier is set, so nobody will be woken. Add one under `notify:` in the settings.", file=sys.stderr)
    with running(settings) as system:
        reloader = Reloader(system, file, settings, reload)
        print(dashboard_line(settings))
        print(f"Starting. To raise an alarm:\n  {alarm_line(system)}", flush=True)
        system.wait_until_ready()
        print("Ready. Ctrl-C stops it.", flush=True)
        system.tend_until(reloader.poll)


def alarm_line(system: System) -> str:
    payload = json.dumps({"camera": next(iter(system.settings.cameras), "gate")}, separators=(",", ":"))
    return shlex.join(["redis-cli", *cli_options(system.broker.addresses.main), "PUBLISH", ALARMS, payload])


def dashboard_line(settings: Settings) -> str:
    place = settings.dashboard
    where = "the settings" if place.token else settings.data_dir / "token"
    return f"The dashboard is at {place.url}. Its token is in {where}."
