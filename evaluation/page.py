"""An evaluation as tables, for the terminal, and as a page with plots and the worst mistakes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from domain.labels import in_words
from domain.scan import Stats
from domain.verdict import Status
from evaluation.alarms import AlarmReport
from evaluation.clips import ClipReport
from evaluation.mistakes import Mistake
from incidents.report import templates

MAX_MISTAKES = 24


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


class Plot(NamedTuple):
    title: str
    x_name: str
    y_name: str
    lines: dict[str, list[tuple[float, float]]]
    is_scatter: bool = False


def tables_of(report: AlarmReport | ClipReport) -> list[Table]:
    tables = [Table(["Figure", "Value (95 % interval)"], [(in_words(name), it) for name, it in report.figures.items()])]
    if isinstance(report, AlarmReport):
        tables.append(Table(["Truth", *Status], [(truth, *row.values()) for truth, row in report.counts.items()]))
    else:
        named = sorted({*report.confusion, *(label for row in report.confusion.values() for label in row)})
        rows = [(label, *(row.get(other, 0) for other in named)) for label, row in report.confusion.items()]
        classes = [
            (
                label,
                it.clips,
                *("" if value is None else f"{value:.2f}" for value in (it.precision, it.recall, it.f1, it.auc)),
            )
            for label, it in report.classes.items()
        ]
        tables += [
            Table(["Class", "Clips", "Precision", "Recall", "F1", "AUC"], classes),
            Table(["Taken for", *named], rows),
        ]
    return [*tables, stage_table(report.stats)]


def stage_table(stats: Stats) -> Table:
    rows = [
        (stage, stats.runs[stage], exits, f"{exits / max(stats.windows, 1):.1%}", f"{stats.mean_ms[stage]:.0f}")
        for stage, exits in stats.exits.items()
    ]
    return Table(["Stage", "Runs", "Exits", "Share", "Mean ms"], rows)


def plots_of(report: AlarmReport | ClipReport) -> list[Plot]:
    if isinstance(report, AlarmReport) or not report.roc:
        return []
    by_threshold = {
        "anomalous": [(threshold, caught) for _, caught, threshold in report.roc],
        "normal": [(threshold, flagged) for flagged, _, threshold in report.roc],
    }
    return [
        Plot("Videos", "normal flagged", "anomalous caught", {"ROC": [point[:2] for point in report.roc]}),
        Plot("Each threshold", "score", "share flagged", by_threshold),
    ]


def write_page(
    path: Path,
    title: str,
    tables: Sequence[Table],
    plots: Sequence[Plot],
    mistakes: Sequence[Mistake] = (),
    errors: Sequence[str] = (),
) -> None:
    worst = sorted(mistakes, key=lambda mistake: -mistake.harm)[:MAX_MISTAKES]
    page = templates("evaluation").get_template("evaluation.html")
    page.stream(title=title, tables=tables, plots=plots, mistakes=worst, errors=errors).dump(str(path))
