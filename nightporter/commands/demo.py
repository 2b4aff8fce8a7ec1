"""`nightporter demo`."""

import shlex
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from configs.cameras import CameraSettings
from configs.notify import DashboardSettings
from configs.settings import Settings
from domain.errors import NightporterError
from domain.incident import Incident
from domain.labels import CAMERA_BLOCKED
from domain.verdict import Status
from incidents.database import reading
from incidents.queries import Queries
from nightporter.commands.alarm import verdict_on
from nightporter.commands.up import alarm_line, dashboard_line
from nightporter.staging import stage
from nightporter.system import System, running

SCRIPT = (
    ("gate", "somebody is pacing up and down", Status.CONFIRMED),
    ("yard", "only the light is changing", Status.DISMISSED),
)
PATIENCE_S = 30


def demo(own: Settings, check: bool) -> None:
    """Of the user's own settings it takes only the models, so that nothing staged reaches a real system."""
    print("The footage is staged, from two photographs. The models and the system are the real ones.", flush=True)
    print(
        "Starting. A first run downloads the models, about 4 GB, and prepares them for some minutes.", file=sys.stderr
    )
    with tempfile.TemporaryDirectory(prefix="nightporter-demo-") as name:
        folder = Path(name)
        cameras = {name: CameraSettings.model_validate({"url": str(path)}) for name, path in stage(folder).items()}
        settings = Settings(
            data_dir=folder / "data", cameras=cameras, models=own.models, semantic=own.semantic, log_level="warning"
        )
        with socket.create_server(("127.0.0.1", 0)) as spare:
            dashboard = DashboardSettings(port=spare.getsockname()[1])
        with running(settings.model_copy(update={"dashboard": dashboard})) as system:
            system.wait_until_ready()
            as_expected = [_play(system, *scene) for scene in SCRIPT] + [_await_cover(system)]
            print(f"\nTo add a real camera:\n  {sys.argv[0]} up --camera gate=rtsp://USER:PASSWORD@HOST/stream2")
            if check:
                if not all(as_expected):
                    raise NightporterError("The check failed: a verdict was not as expected, or lacks its evidence.")
                print("\nThe check passed.")
                return
            (folder / "nightporter.yaml").write_text("data_dir: data\n")
            here = f"-c {shlex.quote(str(folder / 'nightporter.yaml'))}"
            print(f"\n{dashboard_line(system.settings)}")
            print("The demo goes on until Ctrl-C, which also deletes its files. In another terminal, try:")
            print(f"  {sys.argv[0]} alarm yard --type door --wait {here}\n  {sys.argv[0]} incidents {here}")
            print(f"  {alarm_line(system)}", flush=True)
            system.tend_until(lambda: False)


def _play(system: System, camera: str, truth: str, expected: Status) -> bool:
    print(f"\nA motion alarm at the {camera}, where {truth}.", flush=True)
    verdict = verdict_on(system.broker, camera, system.settings.alarms.deadline_s)
    print(f"  {verdict.verdict} after {verdict.latency_s:.1f} s: {verdict.reason}", flush=True)
    incident = _await(system, lambda it: it.id == verdict.incident_id and bool(it.clip and it.snapshot))
    return verdict.verdict is expected and incident is not None


def _await_cover(system: System) -> bool:
    print("\nNo alarm at the shed, where somebody covers the lens.", flush=True)
    return _await(system, lambda it: (it.camera, it.label) == ("shed", CAMERA_BLOCKED), with_words=True) is not None


def _await(system: System, is_it: Callable[[Incident], bool], with_words: bool = False) -> Incident | None:
    """Prints where its evidence is."""
    give_up_s, data_dir = time.monotonic() + PATIENCE_S, system.settings.data_dir

    def stored() -> Incident | None:
        with reading(data_dir) as connection:
            return next(filter(is_it, Queries(connection).page(100).items), None)

    system.tend_until(lambda: stored() is not None or time.monotonic() > give_up_s)
    if incident := stored():
        if with_words:
            print(f"  {incident.label}: {incident.description}")
        for path in filter(None, (incident.snapshot, incident.clip)):
            print(f"  {data_dir / path}", flush=True)
    return incident
