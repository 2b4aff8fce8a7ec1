"""The command line. Its imports are lazy, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nightporter import cli_orders, cli_research, cli_setup
from nightporter.invocation import Config, Json, Profile, invoked, settings_from
lazy from configs.loading import DEFAULT_FILE
lazy from nightporter.commands.alarm import alarm as run_alarm
lazy from nightporter.commands.demo import demo as run_demo
lazy from nightporter.commands.incidents import incidents as run_incidents
lazy from nightporter.commands.scan import scan as run_scan
lazy from nightporter.commands.status import status as run_status
lazy from nightporter.commands.up import up as run_up

app = typer.Typer(
    help="Checks every security-camera alarm against the video before it wakes anyone. Start with `nightporter demo`.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.add_typer(cli_setup.app)
app.add_typer(cli_orders.app)
app.add_typer(cli_setup.models, name="models")
app.add_typer(cli_research.evaluate, name="eval")
app.add_typer(cli_research.train, name="train")
app.add_typer(cli_research.memory, name="memory")
app.add_typer(cli_setup.camera, name="camera")
app.add_typer(cli_setup.importing, name="import")


@app.command()
def demo(
    check: Annotated[bool, Option("--check", help="Play it once, and check the verdicts.")] = False,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Run the whole system on staged sample cameras."""
    with invoked("demo", config, profile) as settings:
        run_demo(settings, check)


@app.command()
def up(
    camera: Annotated[list[str] | None, Option(metavar="[NAME=]URL", help="A camera to add. Repeat for more.")] = None,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Run Redis, the agents and the workers on this machine. Edits to the settings take effect as it runs."""
    with invoked("up", config, profile, cameras=camera) as settings:
        run_up(settings, config or DEFAULT_FILE, lambda: settings_from(config, profile, camera))


@app.command()
def scan(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Video files, or folders of them.", readable=False)],
    out: Annotated[Path, Option(metavar="DIR", help="Gets report.html, scan.json and the evidence.")] = Path("scan"),
    fps: Annotated[
        float | None, Option(min=0.01, max=1000, help="The rate of raw streams, which have no times.")
    ] = None,
    camera: Annotated[str | None, Option(metavar="NAME", help="Apply this camera's zones, masks and policy.")] = None,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Find what happened in recordings."""
    with invoked("scan", config, profile) as settings:
        run_scan(settings, paths, out, fps, camera)


@app.command()
def alarm(
    camera: Annotated[str, Argument(help="The camera's name.")],
    alarm_type: Annotated[str, Option("--type", help="Only motion can be dismissed.")] = "motion",
    wait: Annotated[bool, Option("--wait", help="Print the verdict, as JSON.")] = False,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Raise an alarm."""
    with invoked("alarm", config, profile) as settings:
        run_alarm(settings, camera, alarm_type, wait)


@app.command()
def incidents(
    camera: Annotated[str | None, Option(metavar="NAME", help="Only this camera's.")] = None,
    limit: Annotated[int, Option(min=1, max=10_000, help="How many.")] = 50,
    after: Annotated[str | None, Option(metavar="NEXT", help="Go on from the page before.")] = None,
    as_json: Json = False,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """List incidents, newest first."""
    with invoked("incidents", config, profile) as settings:
        run_incidents(settings, camera, limit, after, as_json)


@app.command()
def status(as_json: Json = False, config: Config = None, profile: Profile = None) -> None:
    """Show what is running, and what is missing."""
    with invoked("status", config, profile) as settings:
        run_status(settings, as_json)
