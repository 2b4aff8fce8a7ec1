"""`nightporter train`."""

from functools import partial
from pathlib import Path

from evaluation.fidelity import EPOCHS, frames_in, train_and_measure
from nightporter.commands.evaluate import show
from nightporter.outputs import check_writable
from nightporter.terminal import progress_bar
from scanning.files import videos_in


def autoencoder(paths: list[Path], out: Path, steps: int) -> None:
    check_writable(out)
    with progress_bar() as progress:
        frames, errors = frames_in(progress.track(videos_in(paths), description="Reading"))
        weights, report = train_and_measure(
            frames, steps, partial(progress.advance, progress.add_task("Training", total=EPOCHS))
        )
    out.write_bytes(weights)
    print(f"Weights: {out}\n")
    show("The autoencoder", report, out.with_name(f"{out.name}.json"), report.tables(), report.plots(), errors=errors)
