"""`nightporter train memovad` and `eval features`."""

import os
from pathlib import Path

from cascade.memovad import backbone_name
from configs.settings import Settings
from evaluation.extraction import Extractor
from evaluation.features import TRAINING_LIST, annotated_videos, training_videos
from evaluation.schooling import School, design_for
from evaluation.streaming import play, report_on
from evaluation.uca import UcaTeacher
from models import student
from models.device import choose_device
from nightporter.commands.evaluate import show
from nightporter.outputs import check_writable
from nightporter.terminal import progress_bar
from scanning.files import videos_in

FEATURE_FILES = "features"


def train(settings: Settings, folder: Path, out: Path, has_teacher: bool, seed: int, epochs: int) -> None:
    check_writable(out)
    errors: list[str] = []
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    with progress_bar() as progress:
        if (folder / TRAINING_LIST).exists() or (folder / FEATURE_FILES).exists():
            videos, backbone = training_videos(folder), FEATURE_FILES
        else:
            paths = progress.track(videos_in([folder]), description="Reading")
            videos = list(Extractor(settings).videos(Path(os.path.abspath(folder)), paths, errors))  # noqa: PTH100
            backbone = backbone_name(settings)
        teacher = UcaTeacher(folder, settings) if has_teacher else None
        design = design_for(videos, backbone, settings.models.sentence_encoder)
        school = School(videos, design, teacher, seed, choose_device(settings.models.device))
        bar = progress.add_task("Training", total=epochs)
        school.train(epochs, checkpoint, lambda done: progress.update(bar, completed=done))
        trained, report = school.graduate(settings.memovad)
    student.save(trained, out)
    checkpoint.unlink()
    print(f"Weights: {out}\n")
    show("MemoVAD's student", report, out.with_name(f"{out.name}.json"), report.tables(), report.plots(), errors=errors)


def evaluate(settings: Settings, folder: Path, model: Path, has_teacher: bool, seed: int, out: Path | None) -> None:
    if out:
        check_writable(out)
    reader = student.load(model, FEATURE_FILES, settings.models.sentence_encoder)
    videos = annotated_videos(folder, reader.design.input_size)
    played = play(videos, reader, UcaTeacher(folder, settings).ask if has_teacher else None, settings.memovad, seed)
    report = report_on(videos, played, has_teacher)
    show(f"MemoVAD on {folder.name}", report, out, report.tables(), report.plots(videos))
