"""The default profile beside the VLM on every sampled frame, and our VLM call beside stock transformers'.

    python -m benchmarks.vlm FOLDER [VIDEO…]

FOLDER keeps the footage. All figures are CPU seconds on one thread. The baseline captions one frame a second, on a
single tile. Its cost hardly depends on the frame, so it is timed on a few of each video's and multiplied.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForImageTextToText, AutoProcessor

from benchmarks.workloads import Workload
from cameras.decoding import sampled
from cascade.stages import Stages
from configs.loading import load_settings
from domain.boxes import Image
from models.hub import model_folder
from models.local_vlm import CAPTION_TOKENS
from models.pictures import as_pil
from models.vlm import DESCRIBE, MAX_SIDE_PX, load_vlm, yes_or_no
from scanning.playback import Playback
from scanning.scanner import Scanner

QUESTIONS = "Are people fighting?", "Has somebody fallen?", "Is there a fire?"
TIMED_FRAMES = 2


def cpu_s(work: Callable[[], object]) -> float:
    started_s = time.process_time()
    work()
    return time.process_time() - started_s


class Stock:
    def __init__(self, name: str) -> None:
        self._processor = AutoProcessor.from_pretrained(model_folder(name), do_image_splitting=False)
        self._model = AutoModelForImageTextToText.from_pretrained(model_folder(name), dtype=torch.float32)

    def ask(self, image: Image, text: str = DESCRIBE, tokens: int = CAPTION_TOKENS) -> None:
        content = [{"type": "image", "image": as_pil(image, MAX_SIDE_PX)}, {"type": "text", "text": text}]
        inputs = self._processor.apply_chat_template(
            [{"role": "user", "content": content}],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        )
        self._model.generate(**inputs, max_new_tokens=tokens, do_sample=False)


def main(folder: Path, *others: Path) -> None:
    torch.set_num_threads(1)
    settings = load_settings()
    stages, stock = Stages.load(settings), Stock(settings.models.vlm.model)
    stages.semantic.warm_up()
    for video in (*(Workload(kind, 360, 2).film(folder) for kind in ("mix", "busy")), *others):
        images = [picture.image for picture in sampled(Playback(video).pictures(), 0.9)]
        timed = images[:: len(images) // TIMED_FRAMES][:TIMED_FRAMES]
        frame_s = np.mean([cpu_s(partial(stock.ask, image)) for image in timed])
        own_s = cpu_s(partial((scanner := Scanner(stages, settings, None)).scan, video))
        calls = f"the VLM on {scanner.stats.vlm_calls} of {scanner.stats.windows} windows"
        print(f"{video.name}: {own_s:.1f} s, {frame_s * len(images) / own_s:.0f} times less; {calls}", flush=True)
    ours, image = load_vlm(settings.models), timed[-1]
    caption_s, question_s = cpu_s(partial(stock.ask, image)), cpu_s(partial(stock.ask, image, yes_or_no("Fire?"), 1))
    for count in (3, 1):
        own_s, stock_s = cpu_s(partial(ours.ask, image, QUESTIONS[:count])), caption_s + count * question_s
        print(f"A caption and {count} answers: {own_s:.1f} s against {stock_s:.1f} s, {stock_s / own_s:.2f} times")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
