"""Workers in a network namespace of their own, cut off for 20 s. As root: python -m benchmarks.partition

It runs itself in a fresh namespace, so that the machine's own network is not touched.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from nightporter.staging import stage
from tests.rigs.processes import Processes, eventually, free_port
from tests.rigs.site import Site

HERE, THERE = "192.0.2.1", "192.0.2.2"
PHASES = (("before", "up", 8), ("cut off", "down", 20), ("mending", "up", 8), ("after", "up", 8))
ALARMS_HZ = 2


def ip(line: str, *inside: str) -> None:
    subprocess.run([*inside, "ip", *line.split()], check=True)


def main(processes: Processes) -> None:
    far = processes.start("unshare", "--net", "sleep", "600")
    eventually(lambda: Path(f"/proc/{far.pid}/ns/net").readlink() != Path("/proc/self/ns/net").readlink())
    inside = "nsenter", f"--net=/proc/{far.pid}/ns/net"
    for line in ("link set lo up", f"link add near type veth peer name far netns {far.pid}", "link set near up"):
        ip(line)
    ip(f"addr add {HERE}/24 dev near")
    for line in (f"addr add {THERE}/24 dev far", "link set far up"):
        ip(line, *inside)
    port, footage = free_port(), stage(processes.folder)
    processes.start("redis-server", "--bind", HERE, "--port", str(port), "--requirepass", "secret", "--save", "")
    time.sleep(1)
    cameras = {name: {"url": footage[name]} for name in ("gate", "yard")}
    site, sent = Site(processes, f"redis://:secret@{HERE}:{port}/0", cameras=cameras), {}
    site.start("coordinator", "event")
    for _ in range(2):
        processes.start(*inside, "python", "-m", "agents.worker")
    site.wait_until_ready()
    for phase, state, length_s in PHASES:
        ip(f"link set near {state}")
        for number in range(length_s * ALARMS_HZ):
            sent[site.raise_alarm(list(cameras)[number % 2])] = phase
            site.heard(1 / ALARMS_HZ)
    verdicts = site.heard(11)
    once = sum(count == 1 for count in Counter(it["alarm_id"] for it in verdicts).values())
    print(
        f"{once} of {len(sent)} alarms got one verdict; the slowest took {max(it['latency_s'] for it in verdicts)} s."
    )
    print(*Counter((sent[it["alarm_id"]], it["camera"], it["verdict"]) for it in verdicts).items(), sep="\n")


if __name__ == "__main__":
    if sys.argv[1:] != ["inside"]:
        os.execvp("unshare", ["unshare", "--net", sys.executable, "-m", "benchmarks.partition", "inside"])
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
        main(started)
