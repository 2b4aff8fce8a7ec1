"""Whether the models are on this machine. None is loaded."""

from collections.abc import Iterator
from pathlib import Path

from configs.models import DEFAULT_DETECTOR, cache_dir
from configs.settings import Settings
from domain.errors import ModelError, SettingsError
from models.detector import FALLBACK_DETECTOR
from models.device import choose_device
from models.hub import local_folder
from nightporter.checks.check import Check, advice, failed
from prototypes.banks import load_banks

_PULL = "Run `nightporter models pull`, or else the first start will download it."


def hub_models(settings: Settings) -> list[str]:
    """Those that these settings need, by hub id or folder."""
    models = settings.models
    names = [None if models.detector.lower().endswith(".pt") else models.detector]
    if settings.semantic.enabled:
        vlm = None if models.vlm.url else models.vlm.model
        names += [models.image_encoder, models.sentence_encoder, vlm, settings.memovad.backbone]
    return [name for name in names if name]


def check_models(settings: Settings) -> Iterator[Check]:
    try:
        yield Check(name="device", detail=choose_device(settings.models.device))
    except ModelError as error:
        yield failed("device", "There is no CUDA.", str(error))
    if settings.models.detector.lower().endswith(".pt"):
        yield _weights(settings.models.detector)
    for name in hub_models(settings):
        yield Check(name="model", detail=name) if local_folder(name) else advice("model", f"{name} is not here.", _PULL)
    try:
        if settings.semantic.enabled:
            banks = load_banks(settings.semantic.banks, settings.semantic.classes)
            yield Check(name="sentence banks", detail=f"{len(banks)} classes.")
    except SettingsError as error:
        yield failed("sentence banks", str(error), "Mend that file, or take it out of `semantic.banks`.")


def _weights(name: str) -> Check:
    if (cache_dir() / name if name == DEFAULT_DETECTOR else Path(name).expanduser()).is_file():
        return Check(name="detector", detail=name)
    if name != DEFAULT_DETECTOR:
        return failed("detector", f"{name} is not a file.", "Mend `models.detector`, or leave it out.")
    if local_folder(FALLBACK_DETECTOR):
        fix = f"Fetch {name} from Ultralytics on another machine, and name the file in `models.detector`."
        return advice("detector", f"{name} is not here, and the slower {FALLBACK_DETECTOR} can stand in.", fix)
    return advice("detector", f"{name} is not here.", _PULL)
