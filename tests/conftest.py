import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from broker.addresses import Addresses
from broker.connection import Broker
from cascade.stages import Stages
from configs.models import ModelSettings
from configs.settings import Settings
from nightporter.staging import stage
from tests.rigs.processes import Processes
from tests.rigs.servers import RtspServer, start_redis

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"

for name in [name for name in os.environ if name.startswith("NIGHTPORTER_")]:
    del os.environ[name]
if SHARED.is_dir():
    os.environ["NIGHTPORTER_MODELS__DETECTOR"] = str(SHARED / "models/yolov8n.pt")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs ../shared")
    return SHARED


@pytest.fixture(scope="session")
def model_settings():
    return ModelSettings(detector=os.environ.get("NIGHTPORTER_MODELS__DETECTOR", "yolov8n.pt"))


@pytest.fixture(scope="session")
def staged(tmp_path_factory):
    """The demo's footage: somebody paces at the `gate`, and the `yard` is empty."""
    return stage(tmp_path_factory.mktemp("staged"))


@pytest.fixture(scope="session")
def stages(model_settings):
    """The real detector, with no Stage III."""
    return Stages.load(Settings(models=model_settings, semantic={"enabled": False}))


@pytest.fixture
def ffmpeg(tmp_path):
    """Makes a file, with the options that follow `ffmpeg -i source`."""

    def make(source, name, *options):
        subprocess.run(["ffmpeg", "-y", "-v", "error", "-i", source, *options, tmp_path / name], check=True)
        return tmp_path / name

    return make


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def redis_url(processes):
    return start_redis(processes)


@pytest.fixture
def broker(redis_url):
    return Broker(Addresses(redis_url, redis_url))


@pytest.fixture
def rtsp(processes):
    return RtspServer(processes)
