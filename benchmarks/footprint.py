"""The start of `up` to its first verdict, its memory and traffic, and its CPU at ten times the cameras.

python -m benchmarks.footprint FOLDER
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.live_cpu import cpu_s, start_up
from benchmarks.workloads import LENGTH_S, Workload
from broker.addresses import is_listening, private_addresses, private_sockets
from broker.connection import Broker
from broker.outputs import counters
from broker.tasks import WATCHES
from nightporter.commands.alarm import verdict_on
from nightporter.staging import stage
from tests.rigs.processes import Processes, eventually, free_port


def first_verdict_s(processes: Processes, video: Path) -> tuple[float, str]:
    """For an alarm that is raised as soon as Redis listens."""
    settings = {"cameras": {"gate": {"url": str(video)}}, "dashboard": {"port": free_port()}}
    (processes.folder / "nightporter.yaml").write_text(json.dumps(settings))
    started_s, data_dir = time.monotonic(), processes.folder / "data"
    processes.start("nightporter", "up")
    eventually(lambda: all(map(is_listening, private_sockets(data_dir))))
    verdict = verdict_on(Broker(private_addresses(data_dir)), "gate", 10)
    return time.monotonic() - started_s, verdict.verdict


def traffic(broker: Broker) -> Counter[str]:
    counts = Counter(tasks=broker.main.xinfo_stream(WATCHES)["entries-added"])
    for name, server in (("main", broker.main), ("video", broker.video)):
        stats = server.info("stats")
        counts[f"{name} kB"] = (stats["total_net_input_bytes"] + stats["total_net_output_bytes"]) / 1000
        counts[f"{name} commands"] = stats["total_commands_processed"]
    return counts


def usage(processes: Processes, video: Path, cameras: int, profile: str) -> str:
    up = start_up(processes, [video] * cameras, profile=profile, learning={"cpu_share": 0})
    broker = Broker(private_addresses(processes.folder / "data"))
    time.sleep(8)
    before, sent = cpu_s(up.pid), traffic(broker)
    time.sleep(LENGTH_S)
    each: dict[psutil.Process, float] = {it: it.memory_info().rss / 1e6 for it in (up, *up.children(recursive=True))}
    event_mb = next(mb for it, mb in each.items() if "agents.event" in it.cmdline())
    used = cpu_s(up.pid) - before
    cpu_ms = {name: round(1000 * it / LENGTH_S) for name, it in (("all", used.total()), *used.most_common())}
    rates = ", ".join(f"{it / LENGTH_S / cameras:.2f} {name}" for name, it in (traffic(broker) - sent).items())
    memory = f"{sum(each.values()):.0f} MB, {event_mb:.0f} of it the event agent's"
    video_mb = broker.video.info("memory")["used_memory"] / 1e6
    return (
        f"{cameras} cameras, {profile}: {memory}, {video_mb:.0f} video in Redis\n"
        f"  CPU ms a second: {cpu_ms}\n  a camera, each second: {rates}; {counters(broker)}"
    )


if __name__ == "__main__":
    mix = Workload("mix", 360, 2).film(Path(sys.argv[1]).absolute())
    jobs = [lambda it: "First verdict after {:.1f} s: {}".format(*first_verdict_s(it, stage(it.folder)["gate"]))]
    jobs += [lambda it, args=args: usage(it, mix, *args) for args in ((8, "default"), (3, "objects"), (30, "objects"))]
    for job in jobs:
        with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
            print(job(started), flush=True)
