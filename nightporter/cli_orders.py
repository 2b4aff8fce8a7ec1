"""The command line's orders to a running system."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nightporter.invocation import Config, Profile, invoked
lazy from nightporter.commands.order import order

app = typer.Typer()

Names = Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Cameras or sites. [default: all]")]
Duration = Annotated[
    str | None, Option("--for", metavar="TIME", help="Such as 45m or 2h. [default: until the schedule turns]")
]


@app.command()
def arm(
    names: Names = None,
    duration: Duration = None,
    auto: Annotated[bool, Option("--auto", help="Go back to the schedule.")] = False,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Arm cameras, whatever their schedule says."""
    _order("follow_schedule" if auto else "arm", names, duration, config, profile)


@app.command()
def disarm(names: Names = None, duration: Duration = None, config: Config = None, profile: Profile = None) -> None:
    """Disarm cameras. Anomalies and faults still alert."""
    _order("disarm", names, duration, config, profile)


@app.command()
def accept(
    names: Annotated[list[str], Argument(metavar="NAME...", help="Cameras or sites.")],
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Accept a camera's present view and stream as the right ones."""
    _order("accept", names, None, config, profile)


@app.command()
def snooze(
    names: Names = None,
    duration: Annotated[str, Option("--for", metavar="TIME", help="Such as 45m or 2h.")] = "1h",
    off: Annotated[bool, Option("--off", help="End it now.")] = False,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Hold cameras' notifications back, to come as one summary afterwards."""
    _order("snooze", names, None if off else duration, config, profile)


def _order(
    action: str, names: list[str] | None, duration: str | None, config: Path | None, profile: str | None
) -> None:
    with invoked(action, config, profile) as settings:
        order(settings, action, names or [], duration)
