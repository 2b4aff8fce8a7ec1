"""The command line's commands for setting up and for upkeep."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nightporter.invocation import Config, Json, Profile, invoked
lazy from configs.loading import DEFAULT_FILE
lazy from configs.reference import json_schema
lazy from nightporter.commands.backup import backup as run_backup
lazy from nightporter.commands.backup import restore as run_restore
lazy from nightporter.commands.doctor import doctor as run_doctor
lazy from nightporter.commands.doctor import report_settings
lazy from nightporter.commands.init import init as run_init
lazy from nightporter.commands.models import pull as run_pull
lazy from nightporter.commands.notify import try_notifiers
lazy from nightporter.commands.setup import add_camera, import_frigate, print_key

app = typer.Typer()
models = typer.Typer(help="Prepare the models.", no_args_is_help=True)
camera = typer.Typer(help="Add a camera, or show its key.", no_args_is_help=True)
importing = typer.Typer(help="Take over another program's settings.", no_args_is_help=True)


def _if_there(config: Path | None) -> Path | None:
    return config if config and config.exists() else None


@app.command()
def init(
    camera: Annotated[list[str] | None, Option(metavar="[NAME=]URL", help="A camera to start with.")] = None,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Write a short settings file, and the schema that helps an editor with it."""
    with invoked("init", _if_there(config), profile, cameras=camera) as settings:
        run_init(config or DEFAULT_FILE, settings)


@app.command()
def schema() -> None:
    """Print the settings' JSON Schema."""
    print(json_schema())


@app.command()
def doctor(as_json: Json = False, config: Config = None, profile: Profile = None) -> None:
    """Check the settings, Redis, the cameras, models, disk and notifiers, and say how to mend what is wrong."""
    with invoked("doctor", config, profile, on_bad_settings=lambda error: report_settings(error, as_json)) as settings:
        run_doctor(settings, as_json)


@models.command()
def pull(config: Config = None, profile: Profile = None) -> None:
    """Download and prepare every model that the settings need, so that this machine can go offline."""
    with invoked("models", config, profile) as settings:
        run_pull(settings)


@app.command()
def notify(
    test: Annotated[bool, Option("--test", help="Send one through each notifier.")],
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Try the notifiers."""
    with invoked("notify", config, profile) as settings:
        try_notifiers(settings)


@app.command()
def backup(
    target: Annotated[Path, Argument(metavar="FILE.zip")], config: Config = None, profile: Profile = None
) -> None:
    """Save the incidents, their evidence and all that was learned. Nightporter may be running."""
    with invoked("backup", config, profile) as settings:
        run_backup(settings, target)


@app.command()
def restore(
    source: Annotated[Path, Argument(metavar="FILE.zip")], config: Config = None, profile: Profile = None
) -> None:
    """Bring a backup back. Nightporter must be stopped."""
    with invoked("restore", config, profile) as settings:
        run_restore(settings, source)


@camera.command()
def add(
    host: Annotated[str, Argument(metavar="HOST[:PORT]", help="Of its ONVIF service.")],
    name: Annotated[str | None, Option(help="What to call it.")] = None,
    username: Annotated[str, Option("--username", "--user", "-u")] = "",
    password: Annotated[str | None, Option(envvar="CAMERA_PASSWORD", help="Asked for, if it is left out.")] = None,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Ask a camera for its streams, try the substream, and write it into the settings."""
    with invoked("camera", _if_there(config), profile) as settings:
        if username and password is None and sys.stdin.isatty():
            password = typer.prompt("Password", hide_input=True, err=True)
        add_camera(settings, config or DEFAULT_FILE, host, name, username, password or "")


@camera.command()
def key(name: str, config: Config = None, profile: Profile = None) -> None:
    """Print the address at which a camera can raise its own alarms."""
    with invoked("camera", config, profile) as settings:
        print_key(settings, name)


@importing.command()
def frigate(
    theirs: Annotated[Path, Argument(metavar="CONFIG.yml")],
    host: Annotated[str | None, Option(help="Frigate's, if it runs on another machine.")] = None,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Add Frigate's cameras, zones, masks and broker to the settings."""
    with invoked("import", _if_there(config), profile):
        import_frigate(theirs, config or DEFAULT_FILE, host)
