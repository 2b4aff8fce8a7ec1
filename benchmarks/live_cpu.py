"""CPU of all of `up`, Redis too, beside the Frigate-style pipeline, live and at the same time.

    python -m benchmarks.live_cpu FOLDER [WORKLOAD…]

FOLDER keeps the footage, and gets a plot. A workload is such as `mix-1080-4-h265`.
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

import numpy as np
import psutil
from matplotlib.figure import Figure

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


def measure(workload: Workload, video: Path, processes: Processes) -> tuple[float, float]:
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
    print(f"{workload}: {own_ms:.1f} against {other_ms:.1f} ms a second, {own_ms / other_ms:.2f}{recall} ({parts})")
    return own_ms, other_ms


def ffmpeg_ms(video: Path, *options: str) -> float:
    before_s = sum(os.times()[2:4])
    command = ["ffmpeg", "-v", "error", "-threads", "1", "-stream_loop", "3", "-i", video, *options, "-f", "null", "-"]
    subprocess.run(command, check=True)
    return 1000 * (sum(os.times()[2:4]) - before_s) / LENGTH_S / 4


def plot(figures: dict[str, tuple[float, float]], path: Path) -> None:
    axes = Figure(figsize=(7, 3.6), layout="constrained").subplots()
    for side, (name, colour) in enumerate((("Nightporter", "#1a5fb4"), ("Frigate-style", "#9a9996"))):
        lengths = [it[side] for it in figures.values()]
        axes.bar_label(
            axes.barh(np.arange(len(figures)) + 0.4 * side, lengths, 0.4, label=name, color=colour), fmt="%.0f"
        )
    axes.set_yticks(np.arange(len(figures)) + 0.2, list(figures))
    axes.set_xlabel("CPU ms a second, for each camera")
    axes.invert_yaxis()
    axes.legend()
    axes.figure.savefig(path)


if __name__ == "__main__":
    (footage := Path(sys.argv[1]).absolute()).mkdir(exist_ok=True)
    measured = {}
    for kind, rows, gop_s, *codec in (name.split("-") for name in sys.argv[2:] or WORKLOADS.split()):
        chosen = Workload(kind, int(rows), int(gop_s), *codec)
        with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
            measured[str(chosen)] = measure(chosen, file := chosen.film(footage), started)
        print(f"  the floor: {ffmpeg_ms(file, '-c', 'copy'):.1f} to demux, {ffmpeg_ms(file):.1f} to decode", flush=True)
    plot(measured, footage / "live_cpu.png")
