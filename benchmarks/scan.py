"""`nightporter scan --profile objects` beside ffmpeg, and at ten times the input: python -m benchmarks.scan FOLDER

FOLDER keeps the footage. Times are the clock's, and "beyond start-up" is less that of a scan of one picture.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.workloads import Workload

SCAN = [Path(sys.executable).with_name("nightporter"), "scan", "--profile", "objects"]
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error"]


def timed(*command: object) -> tuple[float, float]:
    """Seconds, and the most MB."""
    started_s = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started_s, usage.ru_maxrss / 1000


def main(footage: Path, scratch: Path) -> None:
    def cut(video: Path, name: str, *options: str, loops: int = 1) -> Path:
        timed(*FFMPEG, "-y", "-stream_loop", loops - 1, "-i", video, *options, "-c", "copy", scratch / name)
        return scratch / name

    def scan(path: Path) -> tuple[float, float]:
        return timed(*SCAN, path, "--out", scratch / "out")

    mix = Workload("mix", 360, 2).film(footage)
    start_s = min(scan(cut(mix, "one.mp4", "-frames", "1"))[0] for _ in range(3))
    print(f"Start-up: {start_s:.2f} s. A visit of 5 s: {scan(cut(mix, 'short.mp4', '-ss', '6', '-t', '5'))[0]:.2f} s")
    for gop_s in (1, 2, 4):
        video = cut(Workload("quiet", 1080, gop_s).film(footage), "quiet.mp4", loops=5)
        demux_s, decode_s = (timed(*FFMPEG, "-i", video, *it, "-f", "null", "-")[0] for it in (["-c", "copy"], []))
        own_s = scan(video)[0] - start_s
        print(
            f"Quiet 1080p, GOP {gop_s} s: {own_s:.2f} s, {decode_s / own_s:.2f} times as fast as ffmpeg's "
            f"{decode_s:.2f} s; demuxing takes {demux_s:.2f} s"
        )
    (scratch / "many").mkdir()
    usual = cut(mix, "usual.mp4", loops=2)
    for number in range(10):
        shutil.copy(usual, scratch / f"many/{number}.mp4")
    usual_s, usual_mb = scan(usual)
    for name, path in (("video", cut(mix, "long.mp4", loops=20)), ("files", scratch / "many")):
        own_s, own_mb = scan(path)
        times = f"{own_s / usual_s:.1f} times the time, {(own_s - start_s) / (usual_s - start_s):.1f} beyond start-up"
        print(f"Ten times the {name}: {times}; {own_mb:.0f} MB against {usual_mb:.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
