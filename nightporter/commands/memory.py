"""`nightporter memory`."""

import json
from datetime import datetime

from redis import RedisError

from agents.shared_memory import entries_in
from broker import memory as stored
from broker.addresses import addresses
from broker.connection import Broker
from configs.settings import Settings
from domain.errors import NightporterError, SettingsError
from nightporter.terminal import plain, print_table
from prototypes.memory import Entry


def list_entries(settings: Settings, camera: str | None, as_json: bool) -> None:
    entries = [entry for _, entry in _entries(Broker(addresses(settings))) if camera in (None, entry.camera)]
    if as_json:
        print(json.dumps({"items": [entry.model_dump(exclude={"key", "value"}) for entry in entries]}))
        return
    rows = [
        (
            it.id,
            f"{datetime.fromtimestamp(it.made_s).astimezone():%Y-%m-%d %H:%M}",
            it.camera,
            "anomalous" if it.is_anomalous else "normal",
            it.source,
            it.opinion.caption,
        )
        for it in entries
    ]
    print_table(["Id", "Learned", "Camera", "Verdict", "From", "What"], rows) if rows else print("The memory is empty.")


def forget(settings: Settings, ids: list[str], camera: str | None, everything: bool) -> None:
    if not (ids or camera or everything):
        raise SettingsError("Name the entries' ids, or give --camera NAME or --all.")
    entries = _entries(broker := Broker(addresses(settings)))
    chosen = [(space, it.id) for space, it in entries if everything or it.id in ids or it.camera == camera]
    for space in {space for space, _ in chosen}:
        stored.change(broker, space, {}, [entry_id for _, entry_id in chosen])
    print(f"Forgotten: {len(chosen)}.")
    if unknown := set(ids) - {entry.id for _, entry in entries}:
        raise NightporterError(plain(f"The memory has no {', '.join(sorted(unknown))}."))


def _entries(broker: Broker) -> list[tuple[str, Entry]]:
    try:
        return [(space, entry) for space in stored.versions(broker) for entry in entries_in(broker, space)]
    except RedisError as error:
        raise NightporterError(broker.how_to_start(error)) from None
