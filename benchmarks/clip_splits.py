"""Splits a list of clips by `group`, into those that thresholds may be chosen on and those that figures are given for.

python benchmarks/clip_splits.py FOOTAGE/clips.csv OUT
nightporter eval clips OUT/held_out_clips.csv --videos FOOTAGE
"""

import csv
import sys
import zlib
from pathlib import Path

ALSO_HELD_OUT = {"gmdcsa_subject_2"}
"""By their checksums, both groups with falls would be for tuning."""


def main(listing: Path, out: Path) -> None:
    rows = list(csv.DictReader(listing.read_text().splitlines()))
    tuning = [row for row in rows if zlib.crc32(row["group"].encode()) % 2 == 0 and row["group"] not in ALSO_HELD_OUT]
    out.mkdir(parents=True, exist_ok=True)
    for name, chosen in (("tuning", tuning), ("held_out", [row for row in rows if row not in tuning])):
        with (out / f"{name}_clips.csv").open("w", newline="") as file:
            csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in chosen)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
