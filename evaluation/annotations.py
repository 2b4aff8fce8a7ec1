"""UCF-Crime's and XD-Violence's own annotation files, as rows like a CSV's."""

import re
from pathlib import Path

from evaluation.tables import Row, snake_case
from scanning.files import videos_in

FOUND_AT = " path"
"""No column of a CSV has this name."""
UCF_RATE_HZ, XD_RATE_HZ = 30, 24
_UCF = re.compile(r"(\S+\.\w+)\s+([A-Za-z]+)((?:\s+-?\d+)+)")
_XD = re.compile(r"(\S+_label_([AG]|B\d)\S*)((?:\s+\d+)*)")
_XD_LABELS = {
    "A": "normal",
    "B1": "fighting",
    "B2": "shooting",
    "B4": "fighting",  # riot
    "B5": "abuse",
    "B6": "road_accident",
    "G": "explosion",
}


def annotation_rows(text: str, folder: Path) -> list[Row] | None:
    """None if it is neither. Videos are found by name, anywhere under the folder."""
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not any(_XD.fullmatch(line) or _UCF.fullmatch(line) for _, line in lines):
        return None
    places = {name: str(path) for path in videos_in([folder]) for name in (path.name, path.stem)}
    rows = [Row(number, _cells(line)) for number, line in lines]
    if any(_XD.fullmatch(line) for _, line in lines):
        # XD-Violence lists only its violent videos. The others say so in their names.
        calm = sorted({path for path in places.values() if "_label_A" in Path(path).stem})
        named = {places.get(row.cells["file"]) for row in rows}
        rows += [Row(0, {"file": Path(path).stem, "label": "normal"}) for path in calm if path not in named]
    return [Row(line, cells | {FOUND_AT: places.get(cells["file"], cells["file"])}) for line, cells in rows]


def _cells(line: str) -> dict[str, str]:
    if match := _XD.fullmatch(line):
        label, rate_hz = _XD_LABELS.get(match[2], match[2]), XD_RATE_HZ
    elif match := _UCF.fullmatch(line):
        label, rate_hz = snake_case(match[2]).replace("roadaccidents", "road_accident"), UCF_RATE_HZ
    else:
        return {"file": line, "label": line}
    times_s = [int(frame) / rate_hz for frame in match[3].split() if int(frame) >= 0]
    spans = ";".join(f"{start_s:f}-{end_s:f}" for start_s, end_s in zip(times_s[::2], times_s[1::2], strict=False))
    return {"file": match[1], "label": label, "spans_s": spans}
