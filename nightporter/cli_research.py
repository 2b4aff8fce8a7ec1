"""The command line's `eval` and `train`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from nightporter.invocation import Config, Profile, invoked

evaluate = typer.Typer(help="Measure accuracy on labelled footage.", no_args_is_help=True)
train = typer.Typer(help="Train a model.", no_args_is_help=True)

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
        from nightporter.commands.evaluate import alarms

        alarms(settings, cases, videos, out, cached)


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
        from nightporter.commands.evaluate import clips

        clips(settings, cases, videos, out, cached)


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
        from nightporter.commands.evaluate import paper

        paper(settings, cases, videos, out, cached)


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
        from nightporter.commands.train import autoencoder

        autoencoder(paths, out, steps)
