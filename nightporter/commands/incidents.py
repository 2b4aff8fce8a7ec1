"""`nightporter incidents`."""

import sys

from configs.settings import Settings
from incidents.database import reading
from incidents.queries import Filters, Queries
from nightporter.terminal import print_table


def incidents(settings: Settings, camera: str | None, limit: int, after: str | None, as_json: bool) -> None:
    with reading(settings.data_dir) as connection:
        page = Queries(connection).page(limit, after, Filters(camera=camera))
    if as_json:
        print(page.model_dump_json())
        return
    if not page.items:
        print(f"No incidents in {settings.data_dir}.")
        return
    print_table(
        ["Started", "Camera", "Status", "Priority", "Label", "What"],
        [
            (
                f"{it.started_at.astimezone():%Y-%m-%d %H:%M:%S}",
                it.camera,
                it.status,
                it.priority,
                it.label,
                it.description,
            )
            for it in page.items
        ],
    )
    if page.next:
        print(f"For older ones, add --after {page.next}", file=sys.stderr)
