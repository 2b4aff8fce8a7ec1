"""The command line's commands for setting up."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nightporter.invocation import Config, Profile, invoked

camera = typer.Typer(help="Add a camera, or show its key.", no_args_is_help=True)
importing = typer.Typer(help="Take over another program's settings.", no_args_is_help=True)


def _if_there(config: Path | None) -> Path | None:
    return config if config and config.exists() else None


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
        from configs.loading import DEFAULT_FILE
        from nightporter.commands.setup import add_camera

        if username and password is None and sys.stdin.isatty():
            password = typer.prompt("Password", hide_input=True, err=True)
        add_camera(settings, config or DEFAULT_FILE, host, name, username, password or "")


@camera.command()
def key(name: str, config: Config = None, profile: Profile = None) -> None:
    """Print the address at which a camera can raise its own alarms."""
    with invoked("camera", config, profile) as settings:
        from nightporter.commands.setup import print_key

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
        from configs.loading import DEFAULT_FILE
        from nightporter.commands.setup import import_frigate

        import_frigate(theirs, config or DEFAULT_FILE, host)
