"""Alarms and reconnects for a long time, with each process's resources every few minutes.

python -m benchmarks.soak [MINUTES]
"""

import sys
import tempfile
import time
from pathlib import Path

import psutil

from nightporter.staging import stage
from tests.rigs.processes import Processes
from tests.rigs.servers import Relay, RtspServer, start_redis
from tests.rigs.site import Site

ROLES = "event", "coordinator", "worker", "monitor", "dashboard"
ALARMS_AT_ONCE, EVERY_S = 12, 4
FLAKY = 2


def main(processes: Processes, minutes: float) -> None:
    footage, rtsp = stage(processes.folder), RtspServer(processes)
    steady, relay = rtsp.serve(footage["yard"]), Relay(rtsp.port)
    cameras = {"gate": {"url": footage["gate"]}, "yard": {"url": steady}}
    cameras |= {f"flaky{it}": {"url": f"rtsp://127.0.0.1:{relay.port}/gate"} for it in range(FLAKY)}
    site = Site(
        processes,
        start_redis(processes, durable=True),
        video_redis_url=(video := start_redis(processes)),
        cameras=cameras,
    )
    running = [psutil.Process(it.pid) for it in site.start(*ROLES)]
    site.wait_until_ready()
    print("minute", *(f"{it} (MB/fds/threads)" for it in ROLES), "Redis MB", "alarms", "connections", sep=" | ")
    started_s, alarms, servers = time.monotonic(), 0, [site.redis, type(site.redis).from_url(video)]
    for report in range(1, 11):
        while time.monotonic() < started_s + 6 * minutes * report:
            for _ in range(ALARMS_AT_ONCE):
                site.raise_alarm(list(cameras)[alarms // ALARMS_AT_ONCE % len(cameras)])
            site.http.get("/")
            site.heard(EVERY_S)
            if (alarms := alarms + ALARMS_AT_ONCE) % (3 * ALARMS_AT_ONCE) == 0:
                relay.hang_up()
        usage = (f"{it.memory_info().rss / 1e6:.0f}/{it.num_fds()}/{it.num_threads()}" for it in running)
        memory = "+".join(f"{it.info('memory')['used_memory'] / 1e6:.1f}" for it in servers)
        print(
            f"{minutes * report / 10:g}",
            *usage,
            memory,
            f"{len(site.verdicts)}/{alarms}",
            relay.connections,
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
        main(started, float(sys.argv[1]) if sys.argv[1:] else 30)
