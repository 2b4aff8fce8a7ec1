"""`nightporter init`."""

import json
from pathlib import Path

from configs.editing import write_privately
from configs.reference import json_schema
from configs.settings import Settings
from domain.errors import SettingsError

SCHEMA_FILE = "nightporter.schema.json"

TEMPLATE = """\
# yaml-language-server: $schema={schema}
# `nightporter doctor` checks this file, and `nightporter up` follows its edits. docs/settings.md has every key.

profile: {profile}    # `objects` needs far less memory and CPU, and looks for no anomalies

cameras:
{cameras}#  door:
#    url: rtsp://door.example/stream2    # the substream, with a keyframe every second or two
#    username: admin
#    password: "as you would type it"
#    armed: [mon-fri 18:00-08:00, sat-sun]    # left out: always

# timezone: Europe/Berlin    # for `armed`, and for the times in notifications

# Without a notifier nobody is woken. `nightporter notify --test` tries them.
notify:
#  - url: ntfys://ntfy.example/your-topic    # any Apprise URL
#  - webhook: https://hooks.example/nightporter
"""


def init(file: Path, settings: Settings) -> None:
    if file.exists():
        raise SettingsError(f"{file} is there already, and was left as it is.")
    cameras = "".join(
        f"  {_quoted(name)}:\n    url: {_quoted(camera.url.get_secret_value())}\n"
        for name, camera in settings.cameras.items()
    )
    write_privately(file, TEMPLATE.format(schema=SCHEMA_FILE, profile=settings.profile, cameras=cameras))
    write_privately(file.with_name(SCHEMA_FILE), json_schema())
    print(f"Wrote {file}. Put your cameras and a notifier in it; then run `nightporter doctor` and `nightporter up`.")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
