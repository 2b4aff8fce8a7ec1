"""`nightporter models pull`."""

from cascade.stages import load_stage_three
from configs.models import cache_dir
from configs.settings import Settings
from models.detector import load_detector
from models.hub import model_folder
from nightporter.checks.models import hub_models
from nightporter.terminal import plain


def pull(settings: Settings) -> None:
    for name in hub_models(settings):
        print(plain(f"{name}: {model_folder(name)}"), flush=True)
    load_detector(settings.models)
    if settings.semantic.enabled:
        load_stage_three(settings).warm_up()
    print(f"What was made from them: {cache_dir()}\nNo network is needed from now on.")
