"""Makes worse copies of the clips in `alarms.csv`, and a list of cases for each split.

    python benchmarks/worse_footage.py FOOTAGE OUT
    nightporter eval alarms OUT/held_out.csv

The alarm times are model-labelled, from contact sheets.
"""

import csv
import subprocess
import sys
from pathlib import Path

WORSE = {
    "darker": ("lutyuv=y='16+(val-16)*0.4'", 23),
    "noisier": ("noise=alls=14:allf=t", 23),
    "smaller": ("scale=-2:240", 23),
    "mirrored": ("hflip", 23),
    "compressed": ("null", 38),
}
PLAIN = "fps='min(source_fps,10)',scale='if(eq(iw,960)*eq(ih,1080),1920,iw)':ih,setsar=1,scale=-2:'min(ih,480)'"


def make(clip: Path, length_s: float, copies: dict[str, Path]) -> None:
    graph = f"[0:v]{PLAIN},split={len(WORSE)}" + "".join(f"[{name}]" for name in WORSE)
    outputs = []
    for name, (change, crf) in WORSE.items():
        graph += f";[{name}]{change}[{name}_out]"
        outputs += ["-map", f"[{name}_out]", "-preset", "superfast", "-crf", str(crf), "-g", "20", str(copies[name])]
    command = ["ffmpeg", "-y", "-v", "error", "-t", str(length_s), "-i", str(clip), "-filter_complex", graph]
    subprocess.run([*command, *outputs], check=True)


def main(footage: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    cases = list(csv.DictReader(Path(__file__).with_name("alarms.csv").read_text().splitlines()))
    lists: dict[str, list[tuple[object, ...]]] = {}
    for file in dict.fromkeys(case["file"] for case in cases):
        own, stem = [case for case in cases if case["file"] == file], Path(file).stem
        copies = {name: out / f"{stem}.{name}.mp4" for name in WORSE}
        make(footage / file, max(float(case["at_s"]) for case in own) + 4, copies)
        for path in (footage / file, *copies.values()):
            lists.setdefault(own[0]["split"], []).extend((path, case["at_s"], case["truth"], stem) for case in own)
    for split, rows in lists.items():
        with (out / f"{split}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("file", "at_s", "truth", "group"), *rows])


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:3]))
