"""Footage for benchmarks: a figure who visits a real scene, with sensor noise, in any size, codec and GOP."""

import subprocess
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from nightporter.staging import lakeside, passer_by

LENGTH_S = 32
RATE_HZ = 15
VISITS = {
    "quiet": (),
    "windy": (),
    "mix": ((6.3, 4.9), (21.6, 1.5)),
    "busy": tuple((start_s, 8) for start_s in range(0, LENGTH_S, 8)),
}
"""Each one's start and length. The mix is active a fifth of the time."""


class Workload(NamedTuple):
    kind: str
    rows: int
    gop_s: int
    codec: str = "h264"

    def __str__(self) -> str:
        return f"{self.kind}-{self.rows}p-{self.codec}-gop{self.gop_s}"

    def film(self, folder: Path) -> Path:
        if (path := folder / f"{self}.mp4").exists():
            return path
        figure, outline = passer_by()
        cv2.imwrite(str(folder / "scene.png"), lakeside())
        cv2.imwrite(str(folder / "figure.png"), np.dstack([figure, outline.view(np.uint8) * 255]))
        visits = (f"between(t,{at_s},{at_s + for_s})*(t-{at_s})/{for_s}" for at_s, for_s in VISITS[self.kind])
        sway = (
            "split[a][b];[b]crop=160:100:440+5*sin(4*t):10[leaves];[a][leaves]overlay=440:10"
            if self.kind == "windy"
            else "null"
        )
        graph = (
            f"[0]{sway}[scene];[scene][1]overlay='(W+w)*({'+'.join(visits) or 0})-w':150,"
            f"scale=-2:{self.rows},format=yuv420p,noise=c0s=7:c0f=t"
        )
        gop, kilobits = self.gop_s * RATE_HZ, {360: 500, 1080: 3000}[self.rows]
        encoder = {
            "h264": f"libx264 -preset superfast -bf 0 -g {gop} -sc_threshold 0",
            "h265": f"libx265 -preset ultrafast -x265-params keyint={gop}:bframes=0:scenecut=0:open-gop=0:log-level=0",
        }[self.codec]
        inputs = (
            f"-loop 1 -framerate {RATE_HZ} -i scene.png -i figure.png -t {LENGTH_S} -b:v {kilobits}k -c:v {encoder}"
        )
        subprocess.run(
            ["ffmpeg", "-v", "error", "-filter_complex", graph, *inputs.split(), path.name], cwd=folder, check=True
        )
        return path
