"""1,000 alarms in a second over 16 cameras at 360p, half of them with somebody in view: python -m benchmarks.burst"""

import json
import tempfile
import time
from collections import Counter
from pathlib import Path

from nightporter.staging import stage
from tests.rigs.processes import Processes
from tests.rigs.servers import start_redis
from tests.rigs.site import Site

ALARMS, CAMERAS = 1000, 16


def run(processes: Processes, footage: dict[str, Path]) -> tuple[Counter[str], float]:
    """The verdicts by kind of camera, and the longest wait as the sender saw it."""
    cameras = {
        f"{name}-{number}": {"url": footage[name]} for name in ("gate", "yard") for number in range(CAMERAS // 2)
    }
    site = Site(
        processes, start_redis(processes, durable=True), video_redis_url=start_redis(processes), cameras=cameras
    )
    site.start()
    site.wait_until_ready()
    started_s, names, sent_s, waits_s = time.monotonic(), list(cameras), {}, []
    for number in range(ALARMS):
        time.sleep(max(started_s + number / ALARMS - time.monotonic(), 0))
        site.redis.publish("nightporter:alarms", json.dumps({"id": str(number), "camera": names[number % CAMERAS]}))
        sent_s[str(number)] = time.monotonic()
    while len(waits_s) < ALARMS and time.monotonic() < started_s + 30:
        waits_s += [time.monotonic() - sent_s[it["alarm_id"]] for it in site.heard()[len(waits_s) :]]
    return Counter(f"{it['camera'].partition('-')[0]} {it['verdict']}" for it in site.verdicts), max(waits_s)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
        verdicts, longest_s = run(started, stage(Path(folder)))
        print(dict(verdicts), f"The longest wait was {longest_s:.2f} s.")
