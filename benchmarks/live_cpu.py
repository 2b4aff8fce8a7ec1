"""CPU of all of `up`, Redis too, beside the Frigate-style pipeline, live and at the same time.

    python -m benchmarks.live_cpu FOLDER [WORKLOAD…]

FOLDER keeps the footage. A workload is such as `mix-1080-4-h265`.
"""

import json
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

import numpy as np
import psutil

from benchmarks.workloads import LENGTH_S, VISITS, Workload
from tests.rigs.processes import Processes, eventually, free_port

WORKLOADS = "mix-360-2 mix-1080-1 mix-1080-4 mix-1080-4-h265 quiet-360-2 windy-360-2 busy-360-2"
CAMERAS = {360: 8, 1080: 4}
"""By the pictures' height. Both pipelines must fit on two cores together."""
JOIN_S = 4
"""Short, so that each visit is an incident of its own, with its own evidence."""


def cpu_s(pid: int) -> Counter[str]:
    """By process, the children that have ended included."""
    used: Counter[str] = Counter()
    for process in (root := psutil.Process(pid), *root.children(recursive=True)):
        name = next((word for word in process.cmdline() if word.startswith(("agents.", "dashboard"))), process.name())
        used[name] += sum(process.cpu_times()[:4])
    return used


def start_up(processes: Processes, videos: list[Path], **more: object) -> psutil.Process:
    cameras = {f"camera{number}": {"url": str(video)} for number, video in enumerate(videos)}
    settings = {"cameras": cameras, "dashboard": {"port": free_port()}} | more
    (processes.folder / "nightporter.yaml").write_text(json.dumps(settings))
    up = processes.start("nightporter", "up")
    eventually(lambda: "Ready." in processes.log(up), 300)
    return psutil.Process(up.pid)


def measure(workload: Workload, video: Path, processes: Processes) -> str:
    cameras = CAMERAS[workload.rows]
    theirs = processes.start("python", str(Path(__file__).with_name("frigate_style.py")), str(cameras), str(video))
    ours = start_up(
        processes, [video] * cameras, profile="objects", incidents={"join_s": JOIN_S}, learning={"cpu_share": 0}
    )
    time.sleep(8)
    start_s, before = time.time(), [cpu_s(it.pid) for it in (ours, theirs)]
    time.sleep(LENGTH_S)
    own, other = (cpu_s(it.pid) - used for it, used in zip((ours, theirs), before, strict=True))
    time.sleep(3)
    rows = sqlite3.connect(processes.folder / "data/nightporter.db").execute("SELECT body FROM incidents")
    starts_s = [
        datetime.fromisoformat(it["started_at"]).timestamp()
        for (body,) in rows
        if (it := json.loads(body))["label"] == "person_detected"
    ]
    seen = np.array(
        [line.split() for line in processes.log(theirs).splitlines() if len(line.split()) == 2], float
    ).reshape(-1, 2)
    their_starts_s = [
        at_s
        for camera in range(cameras)
        for times_s in [seen[seen[:, 1] == camera, 0]]
        for at_s in times_s[np.diff(times_s, prepend=0) > JOIN_S]
    ]
    caught = [sum(start_s <= it < start_s + LENGTH_S for it in each) for each in (starts_s, their_starts_s)]
    # The footage loops, so a visit at the edge of the measured stretch may fall in at both ends.
    caught = [min(it, cameras * len(VISITS["mix"])) for it in caught]
    own_ms, other_ms = (1000 * it.total() / LENGTH_S / cameras for it in (own, other))
    recall = f", visits {caught[0]} and {caught[1]} of {cameras * len(VISITS['mix'])}" * (workload.kind == "mix")
    parts = ", ".join(f"{name} {1000 * it / LENGTH_S / cameras:.1f}" for name, it in own.most_common(5))
    return f"{workload}: {own_ms:.1f} against {other_ms:.1f} ms a second, {own_ms / other_ms:.2f}{recall} ({parts})"


if __name__ == "__main__":
    (footage := Path(sys.argv[1]).absolute()).mkdir(exist_ok=True)
    for kind, rows, gop_s, *codec in (name.split("-") for name in sys.argv[2:] or WORKLOADS.split()):
        chosen = Workload(kind, int(rows), int(gop_s), *codec)
        with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
            print(measure(chosen, chosen.film(footage), started), flush=True)
