"""`nightporter eval`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cascade.semantic import unwrapped
from cascade.stages import Stages
from configs.settings import Settings
from domain.errors import NightporterError
from domain.labels import ACTIVITIES, FAULTS
from domain.value import Value
from evaluation.alarms import evaluate_alarms
from evaluation.cases import Cases, ClipCase, alarm_cases, clip_cases
from evaluation.clips import evaluate_clips
from evaluation.memory import Memory
from evaluation.mistakes import Mistake
from evaluation.page import Plot, Table, plots_of, tables_of, write_page
from evaluation.paper import evaluate_paper
from nightporter.outputs import check_writable
from nightporter.terminal import plain, print_table, progress_bar
from prototypes.banks import load_banks
from scanning.scanner import Scanner


def alarms(settings: Settings, listing: Path, videos: Path | None, out: Path | None, cached: bool) -> None:
    cases, errors = alarm_cases(listing, videos)
    stages = _stages(settings, out, cached)
    with progress_bar() as progress:
        advance = partial(progress.advance, progress.add_task("Alarms", total=len(cases)))
        report, mistakes = evaluate_alarms(cases, errors, stages, settings, advance)
    show(f"Alarms of {listing.name}", report, out, tables_of(report), plots_of(report), mistakes, report.errors)


def clips(settings: Settings, listing: Path, videos: Path | None, out: Path | None, cached: bool) -> None:
    cases, errors = _clip_cases(settings, listing, videos)
    scanner = Scanner(_stages(settings, out, cached), settings, None)
    with progress_bar() as progress:
        advance = partial(progress.advance, progress.add_task("Clips", total=len(cases)))
        report, mistakes = evaluate_clips(cases, errors, scanner, advance)
    show(f"Clips of {listing.name}", report, out, tables_of(report), plots_of(report), mistakes, report.errors)


def paper(settings: Settings, listing: Path, videos: Path | None, out: Path | None, cached: bool) -> None:
    cases, errors = _clip_cases(settings, listing, videos)
    stages = _stages(settings, out, cached)
    with progress_bar() as progress:
        advance = partial(progress.advance, progress.add_task("Clips", total=len(cases)))
        report = evaluate_paper(cases, errors, stages, settings, advance)
    show(f"The paper's cascade on {listing.name}", report, out, report.tables(), report.plots(), (), report.errors)


def show(
    title: str,
    report: Value,
    out: Path | None,
    tables: Sequence[Table],
    plots: Sequence[Plot],
    mistakes: Sequence[Mistake] = (),
    errors: Sequence[str] = (),
) -> None:
    for table in tables:
        print_table(*table)
        print()
    if out:
        out.write_text(report.model_dump_json(indent=1), encoding="utf-8")
        write_page(
            page := out.with_name(f"{out.name.removesuffix('.json')}.html"), title, tables, plots, mistakes, errors
        )
        print(f"Figures: {out}\nPage: {page}")
    for error in errors:
        print(plain(error), file=sys.stderr)
    if errors:
        raise NightporterError(f"{len(errors)} of the rows or files could not be evaluated in full.")


def _clip_cases(settings: Settings, listing: Path, videos: Path | None) -> Cases[ClipCase]:
    banks = load_banks(settings.semantic.banks, settings.semantic.classes)
    return clip_cases(listing, {*banks, *ACTIVITIES, *FAULTS, *settings.models.classes.values()}, videos)


def _stages(settings: Settings, out: Path | None, cached: bool) -> Stages:
    if out:
        check_writable(out)
    return Stages.load(settings, Memory(settings.models) if cached else unwrapped)
