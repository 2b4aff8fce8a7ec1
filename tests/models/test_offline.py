"""F37: no internet. Local weights work without a single connection; missing ones give a specific error."""

import pytest

from configs.models import ModelSettings, cache_dir
from models.detector import FALLBACK_DETECTOR, load_detector
from models.hub import model_folder

LOAD_DETECTOR = """
import structlog
structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.stderr))
from configs.models import ModelSettings
from models.detector import load_detector
detector = load_detector(ModelSettings({}))
"""


@pytest.mark.parametrize(
    ("load", "model"),
    [
        ("from models.detector import load_detector; load_detector(ModelSettings())", FALLBACK_DETECTOR),
        ("from models.encoders import ImageEncoder; ImageEncoder('google/siglip2-x', 'cpu')", "google/siglip2-x"),
        ("from models.vlm import load_vlm; load_vlm(ModelSettings())", "SmolVLM2-500M"),
    ],
)
def test_a_missing_model_is_named_without_retries(offline, load, model):
    code = f"""
from configs.models import ModelSettings
from domain.errors import ModelError
try:
    {load}
except ModelError as error:
    print(error)
assert len(attempts) <= 3, attempts
"""
    message = offline(code, fresh_home=True).stdout.splitlines()[-1]
    assert model in message
    assert "is not on this machine and can't be downloaded" in message


def test_local_weights_are_exported_once_and_then_need_no_torch(offline, shared):
    code = LOAD_DETECTOR.format(f"detector='{shared / 'models' / 'yolov8n.pt'}', device='cpu'")
    code += "assert not attempts and not {'torch', 'ultralytics'} & set(sys.modules)"
    first, second = offline(code, fresh_home=True), offline(code, fresh_home=True)
    assert "Preparing the detector" in first.stderr
    assert (first.stdout, second.stdout, second.stderr) == ("", "", "")


def test_the_libraries_that_export_connect_to_nothing(offline, shared, tmp_path):
    code = f"""
from pathlib import Path
from models.export import export
export(Path('{shared / "models" / "yolov8n.pt"}'), Path('{tmp_path / "export"}'))
import atexit, os
atexit.register(lambda: attempts and os._exit(1))
"""
    assert offline(code, fresh_home=True).stdout == ""
    assert not (tmp_path / "home" / "intel").exists()  # where OpenVINO's telemetry keeps its client id


def test_the_default_detector_falls_back_in_one_line_and_tries_github_once(offline, tmp_path):
    load_detector(ModelSettings(detector=FALLBACK_DETECTOR, device="cpu"))
    (tmp_path / "cache" / "nightporter").mkdir(parents=True)
    (tmp_path / "cache" / "nightporter" / "exports").symlink_to(cache_dir() / "exports")
    places = {
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "HF_HUB_CACHE": str(model_folder(FALLBACK_DETECTOR).parents[2]),
    }
    code = LOAD_DETECTOR.format("device='cpu'") + "print(detector.slow, bool(attempts))"
    first, second = offline(code, **places), offline(code, **places)
    assert (first.stdout, second.stdout) == ("True True\n", "True False\n")
    [line] = second.stderr.splitlines()
    assert FALLBACK_DETECTOR in line


def test_cached_models_load_silently_and_without_the_network(offline):
    name = ModelSettings().sentence_encoder
    model_folder(name)
    code = f"from models.encoders import *; SentenceEncoder('{name}', 'cpu').embed_texts(['a']); assert not attempts"
    done = offline(code)
    assert (done.stdout, done.stderr) == ("", "")


def test_setting_up_stage_three_imports_no_framework(offline):
    offline("""
from cascade.semantic import load_semantic
from configs.settings import Settings
load_semantic(Settings())
assert not attempts and not {'torch', 'transformers', 'ultralytics', 'openvino'} & set(sys.modules)
""")
