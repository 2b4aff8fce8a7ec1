"""How long commands take to start, beside a Python that does nothing: python benchmarks/commands.py"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NIGHTPORTER = str(Path(sys.executable).with_name("nightporter"))
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "nightporter --help": [NIGHTPORTER, "--help"],
    "nightporter incidents": [NIGHTPORTER, "incidents"],
}
ROUNDS = 15


def main() -> None:
    times_s: dict[str, list[float]] = {name: [] for name in COMMANDS}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(ROUNDS):
            for name, command in COMMANDS.items():
                started_s = time.perf_counter()
                subprocess.run(command, cwd=folder, capture_output=True, check=True)
                times_s[name].append(time.perf_counter() - started_s)
    medians_s = {name: statistics.median(taken_s) for name, taken_s in times_s.items()}
    for name, median_s in medians_s.items():
        print(f"{name:24} {median_s:.3f} s  {median_s / medians_s['python -c pass']:5.1f} times a bare start")


if __name__ == "__main__":
    main()
