"""Every page and list, and `nightporter incidents`, at 1,000 and 100,000 incidents: python -m benchmarks.pages

The incidents and their embeddings are made up. The words of a search are embedded by a real worker.
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from broker.phrases import embedding_of
from configs.settings import Settings
from domain.case import Case
from domain.task import Finding
from domain.verdict import Verdict
from incidents import database
from incidents.judging import incident_of
from incidents.store import Store
from tests.rigs import findings
from tests.rigs.processes import Processes
from tests.rigs.servers import start_redis
from tests.rigs.site import Site

PATHS = """/ /?camera=camera7 /?status=dismissed /incidents/ID /cameras /overview /metrics /api/incidents
/api/incidents?label=fire /api/incidents?camera=camera7&priority=high /api/incidents/ID"""
SEARCHES = "/?q=person+with+a+ladder", "/api/incidents?q=a+red+van"
EVERY_S = 25


def fill(site: Site, numbers: range) -> str:
    chance, settings, near = random.Random(0), Settings(), embedding_of(site.broker, "a person at a gate")
    noise, centre = np.random.default_rng(0), np.frombuffer(near.vector, np.float16)
    database.migrate(engine := database.connect(site.data_dir))
    with engine.begin() as connection:
        store = Store(connection)
        for number in numbers:
            alarm = findings.alarm(str(number), time.time() - findings.T - number * EVERY_S, f"camera{number % 30}")
            seen = chance.choice([findings.PERSON, findings.NOTHING, findings.NOTHING, findings.DOUBT, findings.FIGHT])
            incident = incident_of(Finding.about(alarm, seen), settings)
            store.save_incident(incident.but(ended_at=incident.last_seen_at))
            said = {"camera": alarm.camera, "verdict": incident.status, "reason": seen.reason, "stage": seen.stage}
            verdict = Verdict(alarm_id=alarm.id, incident_id=incident.id, label=seen.label, latency_s=1, **said)
            store.save_case(Case(alarm=alarm, verdict=verdict))
            vector = 0.1 * centre + noise.normal(0, len(centre) ** -0.5, len(centre))
            store.save_embedding(incident.id, near.but(vector=vector.astype(np.float16).tobytes()), replaces=False)
        store.mark_published()
    return incident.id


def median_ms(work: Callable[[], object], rounds: int = 9) -> float:
    def once() -> float:
        started_s = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - started_s)

    return statistics.median(once() for _ in range(rounds))


def main(processes: Processes) -> None:
    site = Site(processes, start_redis(processes), profile="default")
    site.data_dir.mkdir()
    processes.agent("worker", "--queues", "semantic")
    site.start("dashboard")
    site.wait_for("dashboard", "worker")
    for numbers in (range(1000), range(1000, 100_000)):
        incident_id, times_ms = fill(site, numbers), {}
        for path in (*PATHS.split(), *SEARCHES):
            url = path.replace("ID", incident_id)
            times_ms[path] = median_ms(lambda url=url: site.http.get(url, timeout=60).raise_for_status())
        times_ms["nightporter incidents"] = median_ms(partial(site.ask, "incidents"), 3)
        print(f"{numbers.stop} incidents, in ms:", *(f"{it:6.0f} {path}" for path, it in times_ms.items()), sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder), is_quiet=True) as started:
        main(started)
