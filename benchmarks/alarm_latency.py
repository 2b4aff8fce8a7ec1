"""From publishing an alarm to hearing `confirmed`, in the whole system: python benchmarks/alarm_latency.py VIDEO

Somebody must be in plain view throughout the video. Alarms for a camera that does not exist, which take the same way
through Redis and the database but need no video, are timed beside them as the floor.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from broker.alarms import ALARMS
from broker.outputs import VERDICTS
from configs.loading import load_settings
from nightporter.system import running


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video")
    parser.add_argument("--alarms", type=int, default=40)
    parser.add_argument("--cameras", type=int, default=1)
    parser.add_argument("--profile", default="default")
    parser.add_argument("--beside", help="a video for one more camera, with an anomaly that keeps the VLM busy")
    arguments = parser.parse_args()
    cameras = {f"camera{number}": {"url": arguments.video} for number in range(arguments.cameras)}
    chance = random.Random(0)
    times_s: dict[str, list[float]] = {"confirmed": [], "floor": [], "not confirmed": []}
    with tempfile.TemporaryDirectory() as folder:
        flags = {"data_dir": Path(folder), "cameras": cameras, "profile": arguments.profile, "log_level": "error"}
        flags["cameras"] = cameras | ({"beside": {"url": arguments.beside}} if arguments.beside else {})
        with running(load_settings(None, flags)) as system, system.broker.main.pubsub() as channel:
            system.wait_until_ready()
            channel.subscribe(VERDICTS)
            verdicts = (json.loads(message["data"]) for message in channel.listen() if message["type"] == "message")
            for _ in range(arguments.alarms):
                for camera in (chance.choice(list(cameras)), "nowhere"):
                    time.sleep(chance.uniform(0.2, 0.8))
                    started_s = time.perf_counter()
                    system.broker.main.publish(ALARMS, json.dumps({"camera": camera}))
                    kind = "confirmed" if next(verdicts)["verdict"] == "confirmed" else "not confirmed"
                    times_s[kind if camera in cameras else "floor"].append(time.perf_counter() - started_s)
            print(system.wait_until_ready().counters)
    for kind, taken_s in times_s.items():
        if taken_s:
            median_s, p95_s = np.quantile(taken_s, (0.5, 0.95))
            print(f"{kind:14} {len(taken_s):3}  median {median_s:.3f} s  p95 {p95_s:.3f} s  worst {max(taken_s):.3f} s")


if __name__ == "__main__":
    main()
