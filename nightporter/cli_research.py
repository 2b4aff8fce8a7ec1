"""The command line's `eval`, `train` and `memory`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nightporter.invocation import Config, Json, Profile, invoked
lazy from nightporter.commands.evaluate import alarms as run_alarms
lazy from nightporter.commands.evaluate import clips as run_clips
lazy from nightporter.commands.evaluate import paper as run_paper
lazy from nightporter.commands.memory import forget as run_forget
lazy from nightporter.commands.memory import list_entries as run_list_entries
lazy from nightporter.commands.memovad import evaluate as evaluate_features
lazy from nightporter.commands.memovad import train as train_memovad
lazy from nightporter.commands.train import autoencoder as run_autoencoder

evaluate = typer.Typer(help="Measure accuracy on labelled footage.", no_args_is_help=True)
train = typer.Typer(help="Train a model.", no_args_is_help=True)
memory = typer.Typer(help="What MemoVAD remembers.", no_args_is_help=True)


class Teacher(StrEnum):
    NONE = "none"
    UCA = "uca"


Camera = Annotated[str | None, Option(metavar="NAME", help="This camera's.")]
Out = Annotated[Path | None, Option(metavar="FILE.json", help="Gets the figures. A page is written beside it.")]
Videos = Annotated[Path | None, Option(metavar="DIR", help="Where the files are. [default: beside the list]")]
Cached = Annotated[bool, Option("--cache/--no-cache", help="Reuse the models' answers. Times are true only without.")]
Clips = Annotated[
    Path, Argument(metavar="CLIPS.csv", help="file,label,spans_s; or UCF-Crime's or XD-Violence's annotations.")
]


@evaluate.command()
def alarms(
    cases: Annotated[Path, Argument(metavar="CASES.csv", help="file,at_s,truth")],
    out: Out = None,
    videos: Videos = None,
    cached: Cached = True,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Replay real and false alarms, and count the verdicts."""
    with invoked("eval", config, profile) as settings:
        run_alarms(settings, cases, videos, out, cached)


@evaluate.command()
def clips(
    cases: Clips,
    out: Out = None,
    videos: Videos = None,
    cached: Cached = True,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Scan labelled clips, and measure how well anomalies are found."""
    with invoked("eval", config, profile) as settings:
        run_clips(settings, cases, videos, out, cached)


@evaluate.command()
def paper(
    cases: Clips,
    out: Out = None,
    videos: Videos = None,
    cached: Cached = True,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Reproduce the cascade paper's tables: exits, latency, ablations and sweeps."""
    with invoked("eval", config, profile or "paper") as settings:
        run_paper(settings, cases, videos, out, cached)


@train.command()
def autoencoder(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Ordinary footage: files or folders.", readable=False)
    ],
    out: Annotated[Path, Option(metavar="FILE", help="Gets the weights. Figures and a page are written beside it.")],
    steps: Annotated[int, Option(min=20, help="More fit better. Each takes some milliseconds.")] = 6000,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Train the paper's autoencoder, and measure it on frames that it was not trained on."""
    with invoked("train", config, profile):
        run_autoencoder(paths, out, steps)


@train.command()
def memovad(
    folder: Annotated[Path, Argument(metavar="DIR", help="Features laid out as UCF-Crime's; or videos, in folders.")],
    out: Annotated[Path, Option(metavar="FILE", help="Gets the weights. Figures and a page are written beside it.")],
    teacher: Annotated[Teacher | None, Option(help="[default: uca, if DIR has its sentences]")] = None,
    seed: Annotated[int, Option(min=0, max=2**31)] = 0,
    epochs: Annotated[int, Option(min=1)] = 16,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Train MemoVAD's student from video labels. Run it again to go on after a stop."""
    with invoked("train", config, profile) as settings:
        train_memovad(settings, folder, out, teacher == "uca" if teacher else (folder / "uca").is_dir(), seed, epochs)


@evaluate.command()
def features(
    folder: Annotated[Path, Argument(metavar="DIR", help="Laid out as UCF-Crime's.")],
    model: Annotated[Path, Option(metavar="FILE", help="From `train memovad`.")],
    teacher: Annotated[Teacher, Option(help="UCA's sentences stand in for a VLM.")] = Teacher.NONE,
    seed: Annotated[int, Option(min=0, max=2**31, help="For the order of the videos.")] = 0,
    out: Out = None,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Measure MemoVAD's frame AUC and query rate on clip features."""
    with invoked("eval", config, profile) as settings:
        evaluate_features(settings, folder, model, teacher == "uca", seed, out)


@memory.command("list")
def list_entries(camera: Camera = None, as_json: Json = False, config: Config = None, profile: Profile = None) -> None:
    """List its entries, oldest first."""
    with invoked("memory", config, profile) as settings:
        run_list_entries(settings, camera, as_json)


@memory.command()
def forget(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...")] = None,
    camera: Camera = None,
    everything: Annotated[bool, Option("--all", help="Every entry.")] = False,
    config: Config = None,
    profile: Profile = None,
) -> None:
    """Forget entries, so that the VLM is asked afresh."""
    with invoked("memory", config, profile) as settings:
        run_forget(settings, ids or [], camera, everything)
