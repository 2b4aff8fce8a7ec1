"""Raises alarms while each part is killed or paused at random, and counts what was lost.

python -m benchmarks.chaos [ALARMS [SEED]]
"""

import itertools
import json
import random
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from redis import Redis, RedisError

from nightporter.staging import stage
from tests.rigs.peers import Receiver
from tests.rigs.processes import Processes, eventually, free_port, is_open
from tests.rigs.site import Site

ALARMS_HZ = 20
PARTS = "worker", "event", "coordinator", "redis", "video"


class Storm:
    def __init__(self, processes: Processes, footage: dict[str, Path], receiver: Receiver) -> None:
        self._processes, self._ports = processes, {"redis": free_port(), "video": free_port()}
        self.running = {name: self._start(name) for name in self._ports}
        eventually(lambda: all(map(is_open, self._ports.values())))
        main, video = (f"redis://127.0.0.1:{port}/0" for port in self._ports.values())
        cameras = {f"{name}{number}": {"url": footage[name]} for name in ("gate", "yard") for number in (1, 2)}
        settings = {
            "cameras": cameras,
            "notify": [{"webhook": f"http://{receiver.address}"}],
            "incidents": {"join_s": 2},
        }
        self.site, self.cameras = Site(processes, main, video_redis_url=video, **settings), list(cameras)
        self.running |= {name: self._start(name) for name in PARTS[:3]}
        self.heard: defaultdict[str, set[str]] = defaultdict(set)
        self.blows: Counter[str] = Counter()

    def strike(self, chance: random.Random, calm: threading.Event) -> None:
        """Each part in turn, in an order and a way that the seed decides."""
        while not calm.is_set():
            for name in chance.sample(PARTS, len(PARTS)):
                if calm.wait(chance.uniform(1, 5)):
                    return
                is_fatal = self.blows[f"{name} killed"] <= self.blows[f"{name} paused"]
                self.running[name].send_signal(signal.SIGKILL if is_fatal else signal.SIGSTOP)
                self.blows[f"{name} {'killed' if is_fatal else 'paused'}"] += 1
                time.sleep(chance.uniform(0, 2 if is_fatal else 7))
                self.running[name].send_signal(signal.SIGCONT)
                if is_fatal:
                    self.running[name].wait()
                    self.running[name] = self._start(name)

    def listen(self, done: threading.Event) -> None:
        while not done.wait(0.02):
            with suppress(RedisError), Redis.from_url(self.site.redis_url).pubsub() as channel:
                channel.subscribe("nightporter:verdicts")
                while not done.is_set():
                    if (message := channel.get_message(timeout=0.2)) and message["type"] == "message":
                        self.heard[json.loads(message["data"])["alarm_id"]].add(message["data"])

    def rows(self, query: str) -> list[dict]:
        return [json.loads(body) for (body,) in sqlite3.connect(self.site.data_dir / "nightporter.db").execute(query)]

    def _start(self, name: str) -> object:
        if name not in self._ports:
            return self._processes.agent(name)
        durable = ["--appendonly", "yes", "--appendfsync", "always"] * (name == "redis")
        return self._processes.start(
            "redis-server", "--bind", "127.0.0.1", "--port", str(self._ports[name]), "--save", "", *durable
        )


def run(
    processes: Processes, footage: dict[str, Path], alarms: int, seed: int
) -> tuple[dict[str, int], dict[str, int]]:
    """What went wrong, all of which should be 0; and what happened."""
    with Receiver() as receiver:
        storm, accepted, calm, done = Storm(processes, footage, receiver), [], threading.Event(), threading.Event()
        storm.site.wait_until_ready()
        threading.Thread(target=storm.listen, args=[done], daemon=True).start()
        (striking := threading.Thread(target=storm.strike, args=[random.Random(seed), calm])).start()
        for number in itertools.count():
            alarm = {"id": str(number), "camera": storm.cameras[number % len(storm.cameras)]}
            with suppress(RedisError):
                storm.site.redis.xadd("nightporter:alarms", {"alarm": json.dumps(alarm)})
                accepted.append(alarm["id"])
            time.sleep(1 / ALARMS_HZ)
            if len(accepted) == alarms:
                break
        calm.set()
        striking.join()
        with suppress(AssertionError):
            eventually(lambda: set(accepted) <= {it["alarm"]["id"] for it in storm.rows(_DECIDED)}, 30)
            eventually(lambda: not storm.rows("SELECT body FROM outbox"), 30)
        done.set()
        verdicts, incidents = [it["verdict"] for it in storm.rows(_DECIDED)], storm.rows("SELECT body FROM incidents")
        told = {it["data"]["incident"]["id"] for it in receiver.bodies}
    homes, by_id = (
        Counter(alarm_id for it in incidents for alarm_id in it["alarm_ids"]),
        Counter(it["alarm_id"] for it in verdicts),
    )
    return {
        "without a verdict": len(set(accepted) - by_id.keys()),
        "with two verdicts": sum(by_id[it] > 1 or len(storm.heard[it]) > 1 for it in by_id),
        "in two incidents": sum(count > 1 for count in homes.values()),
        "lost notifications": len({it["incident_id"] for it in verdicts if it["verdict"] != "dismissed"} - told),
        "wrongly dismissed": sum(it["verdict"] == "dismissed" and it["camera"].startswith("gate") for it in verdicts),
    }, {**Counter(it["verdict"] for it in verdicts), **storm.blows}


_DECIDED = "SELECT body FROM alarms WHERE verdict IS NOT NULL"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
        count, seed = (*map(int, sys.argv[1:]), *(2000, 0)[len(sys.argv) - 1 :])
        print(*run(started, stage(Path(folder)), count, seed), sep="\n")
