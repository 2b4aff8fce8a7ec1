"""MemoVAD's ablations on UCF-Crime's features, with three seeds: python benchmarks/memovad.py FOLDER OUT

It writes OUT/memovad.html, with the tables and the plots. Students are kept in OUT, and not trained twice.
"""

import copy
import sys
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.manifold import TSNE

from configs.loading import load_settings
from configs.memovad import MemoVadSettings
from evaluation.features import annotated_videos, training_videos
from evaluation.page import Plot, Table, write_page
from evaluation.schooling import School, design_for
from evaluation.streaming import play, report_on
from evaluation.uca import UcaTeacher
from models import student
from models.student import Reader
from nightporter.terminal import print_table

SEEDS = 0, 1, 2
EPOCHS = 16
SMALL_MEMORY = 16


class Experiment:
    def __init__(self, folder: Path, out: Path) -> None:
        self._settings, self._out = load_settings(), out
        self._training = training_videos(folder)
        self._design = design_for(self._training, "features", self._settings.models.sentence_encoder)
        self.videos = annotated_videos(folder, self._design.input_size)
        self._teacher = UcaTeacher(folder, self._settings)
        self._teacher.prepare(
            (it.name, clip, len(it.features)) for it in self.videos for clip in range(len(it.features))
        )

    def students(self, name: str, has_teacher: bool, **design: Any) -> list[Reader]:
        paths = [self._out / f"{name}-{seed}.safetensors" for seed in SEEDS]
        for seed, path in zip(SEEDS, paths, strict=True):
            if not path.exists():
                school = School(
                    self._training, self._design.but(**design), self._teacher if has_teacher else None, seed, "cpu"
                )
                school.train(EPOCHS, path.with_suffix(".checkpoint"), lambda epoch: None)
                student.save(school.graduate(MemoVadSettings())[0], path)
        return [student.load(path, "features", self._design.sentence_encoder) for path in paths]

    def figures(self, students: list[Reader], **settings: Any) -> np.ndarray:
        """For each seed: AUC, AUC on the anomalous videos, and the query rate, in per cent."""
        played = (
            play(self.videos, it, self._teacher.ask, MemoVadSettings(**settings), seed)
            for seed, it in enumerate(students)
        )
        reports = [report_on(self.videos, it, True) for it in played]
        return 100 * np.array([(it.auc, it.anomalous_auc, it.query_rate) for it in reports])


def without_adapter(reader: Reader) -> Reader:
    (bare := copy.deepcopy(reader.student)).alpha.data.zero_()
    return Reader(bare)


def scatter(experiment: Experiment, reader: Reader) -> Plot:
    clips = [
        (reading.encoded, row[1] > 0)
        for it in experiment.videos
        for reading, row in zip(reader.read(it.features), it.frames, strict=True)
    ][::9]
    points = TSNE(random_state=0).fit_transform(np.stack([encoded for encoded, _ in clips])).tolist()
    kinds = {
        name: [tuple(it) for it, (_, own) in zip(points, clips, strict=True) if own == kind]
        for name, kind in (("normal", 0), ("anomalous", 1))
    }
    return Plot("The student's clips, by t-SNE", "first axis", "second axis", kinds, is_scatter=True)


def main(folder: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    experiment, rows = Experiment(folder, out), {}

    def run(name: str, students: list[Reader], **settings: Any) -> tuple[float, float]:
        figures = rows[name] = experiment.figures(students, **settings)
        print(name, figures.mean(0).round(2), figures[:, 0].round(2), file=sys.stderr, flush=True)
        return float(figures[:, 2].mean()), float(figures[:, 0].mean())

    whole = experiment.students("whole", has_teacher=True)
    similar, uncertain = np.mean([(it.design.similar, it.design.uncertain) for it in whole], axis=0).tolist()
    start = run("no queries", whole, gate="never")
    gated = [start, run("the whole", whole)]
    gated += [run(f"τ_sim {similar + step:.2f}", whole, similar=similar + step) for step in (-0.2, 0.2)]
    random = [start, *(run(f"random at {rate:.1f} %", whole, gate="random", audit=rate / 100) for rate, _ in gated[1:])]
    run("never taught", experiment.students("untaught", has_teacher=False), gate="never")
    run("never taught, no context", experiment.students("plain", has_teacher=False, window=1), gate="never")
    run("no adapter", list(map(without_adapter, whole)))
    for factor in (0.9, 1.5):
        run(f"τ_unc × {factor}", whole, uncertain=uncertain * factor)
    for gate in ("always", "either", "uncertainty", "similarity"):
        run(gate, whole, gate=gate)
    run("entropy", whole, gate="entropy", uncertain=0.9)
    for eviction in ("diversity", "fifo", "random", "lru"):
        run(f"{SMALL_MEMORY} entries, {eviction}", whole, memory={"size": SMALL_MEMORY, "eviction": eviction})
    cells = [(name, *(f"{it.mean():.2f} ± {np.ptp(it) / 2:.2f}" for it in figures.T)) for name, figures in rows.items()]
    print_table(*(table := Table(["Variant", "AUC", "On anomalous videos", "Queried, %"], cells)))
    curve = Plot("AUC against query rate", "% of clips", "AUC", {"the gate": sorted(gated), "random": sorted(random)})
    write_page(
        out / "memovad.html",
        "MemoVAD, with an upper bound for a teacher",
        [table],
        [curve, scatter(experiment, whole[0])],
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
