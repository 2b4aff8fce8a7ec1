"""`nightporter camera` and `import`: commands that write the settings."""

import asyncio
import re
import sys
import time
from pathlib import Path
from urllib.parse import quote

from cameras.peeking import peek
from configs.cameras import CameraSettings
from configs.editing import add_to_settings
from configs.files import read_foreign_file
from configs.secrets import camera_key, dashboard_token
from configs.settings import Settings
from connectors.frigate_config import Translation
from domain.errors import NightporterError, SettingsError, SourceError, VideoError
from nightporter.terminal import plain
lazy from connectors.onvif_device import streams_of


def add_camera(settings: Settings, file: Path, address: str, name: str | None, username: str, password: str) -> None:
    name = name or re.sub(r"\W+", "_", address)
    if name in settings.cameras:
        raise SettingsError(f"There is a camera named {name} already. Give another --name.")
    try:
        streams = asyncio.run(streams_of(address, username, password))
    except (SourceError, ValueError) as error:
        raise NightporterError(f"{address}: {error}. Is ONVIF turned on, and on this port?") from None
    for stream in streams:
        camera = {"url": re.sub(r"//[^/]*@", "//", stream.url), "onvif": address}
        camera |= {"username": username, "password": password} if username else {}
        try:
            if peek(CameraSettings.model_validate(camera).location(), None, time.time()) is None:
                raise VideoError("it sent no picture")
        except (VideoError, ValueError) as error:
            cause = error if isinstance(error, VideoError) else "its address can't be used"
            print(f"The {stream.width}x{stream.height} stream does not work: {cause}.", file=sys.stderr)
            continue
        add_to_settings(file, {"cameras": {name: camera}})
        print(plain(f"Added {name} to {file}, with its {stream.width}x{stream.height} stream and its own events."))
        return
    raise NightporterError(f"{address} has no stream that works.")


def print_key(settings: Settings, camera: str) -> None:
    if camera not in settings.cameras:
        raise SettingsError(plain(f"There is no camera named {camera}."))
    key = camera_key(dashboard_token(settings), camera)
    print(f"{settings.dashboard.url}/api/alarms/{quote(camera, safe='')}?key={key}")


def import_frigate(config: Path, file: Path, host: str | None) -> None:
    translation = Translation(read_foreign_file(config), host)
    for note in translation.notes:
        print(plain(note), file=sys.stderr)
    if "cameras" not in translation.settings:
        raise SettingsError(f"{config} has no camera that can be carried over.")
    for place in add_to_settings(file, translation.settings):
        print(plain(f"{place} is set already, and was left as it is."), file=sys.stderr)
    print(plain(f"Written to {file}: {', '.join(translation.settings['cameras'])}."))
