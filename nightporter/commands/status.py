"""`nightporter status`."""

from agents.overview import overview
from broker.addresses import addresses
from broker.connection import Broker
from configs.settings import Settings
from domain.labels import in_words
from nightporter.terminal import plain, print_table


def status(settings: Settings, as_json: bool) -> None:
    now = overview(Broker(addresses(settings)), settings)
    if as_json:
        print(now.model_dump_json())
        return
    print(
        "Ready." if now.ready else "Not ready.",
        *map(plain, now.problems),
        *(f"Fault: {in_words(it)}." for it in now.faults),
        sep="\n",
    )
    tables: dict[tuple[str, ...], list[tuple[object, ...]]] = {
        ("Camera", "Link", "Arming", "Health", "Day model", "Night model", "Shed"): [
            (
                name,
                in_words(camera.link),
                "armed" if camera.is_armed else "disarmed",
                camera.problem
                or ", ".join(map(in_words, camera.faults))
                or ("good" if camera.is_ready else "settling"),
                *(
                    "learned" if it.fits else f"{it.pictures}/{it.needed} pictures"
                    for it in camera.autoencoder.values()
                ),
                f"{camera.shed_s:.0f} s",
            )
            for name, camera in now.cameras.items()
        ],
        ("Alarm source", "Health"): list(now.sources.items()),
        ("Sender", "Its clock is ahead by"): [(name, f"{it:+.1f} s") for name, it in now.clock_offsets_s.items()],
        ("Process", "PID", "State", "Queues"): [
            (process.name, process.pid, "ready" if process.is_ready else "starting", ", ".join(process.serves))
            for process in now.processes
        ],
        ("Queue", "Tasks"): list(now.queues.items()),
        ("Counted", "So far"): [(in_words(name), count) for name, count in now.counters.items()],
    }
    for headings, rows in tables.items():
        if rows:
            print()
            print_table(headings, rows)
