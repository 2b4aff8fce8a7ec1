"""Trains the autoencoder, and measures it as the paper's Table 4 and Figs. 2 to 4 do."""

import itertools
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from skimage.metrics import structural_similarity

from cameras.decoding import sampled
from cascade.reconstruction import thumbnail
from domain.boxes import Image
from domain.errors import NightporterError
from domain.value import Message, Value
from evaluation.page import Plot, Table
from models import autoencoder
from scanning.playback import Playback

EPOCHS = 20
FRAMES_HZ = 5
MAX_FRAMES = 4000
RUN = 5
HELD_OUT_EVERY = 5
"""Every fifth run of five frames is held out, so that no held-out frame has a twin on both sides among the others."""
MAX_MEASURED = 100


class Fidelity(Value):
    loss: float
    psnr: float
    ssim: float
    mae: float


class Training(Message, Fidelity):
    """The figures are those of the held-out frames."""

    trained_on: int
    held_out: int
    epochs: list[Fidelity]
    training_loss: list[float]

    def tables(self) -> list[Table]:
        row = (
            self.trained_on,
            self.held_out,
            f"{self.loss:.2e}",
            f"{self.psnr:.2f}",
            f"{self.ssim:.4f}",
            f"{self.mae:.4f}",
        )
        return [Table(["Frames trained on", "Held out", "Loss", "PSNR (dB)", "SSIM", "MAE"], [row])]

    def plots(self) -> list[Plot]:
        def curve(values: Iterable[float]) -> list[tuple[float, float]]:
            return [(float(epoch), value) for epoch, value in enumerate(values, 1)]

        losses = {"held out": curve(it.loss for it in self.epochs), "trained on": curve(self.training_loss)}
        return [
            Plot("Loss", "epoch", "mean squared error", losses),
            Plot("PSNR", "epoch", "dB", {"held out": curve(it.psnr for it in self.epochs)}),
            Plot("SSIM", "epoch", "SSIM", {"held out": curve(it.ssim for it in self.epochs)}),
        ]


def frames_in(videos: Iterable[Path]) -> tuple[Image, list[str]]:
    """Spread evenly over all the footage, however much there is; and what could not be read."""
    playbacks: list[tuple[Path, Playback]] = []
    frames: list[Image] = []
    stride, counter = 1, itertools.count()
    for path in videos:
        playbacks.append((path, playback := Playback(path)))
        for picture in sampled(playback.pictures(), FRAMES_HZ):
            if next(counter) % stride == 0:
                frames.append(thumbnail(picture))
            if len(frames) > MAX_FRAMES:
                frames, stride = frames[::2], stride * 2
    errors = [f"{path}: {playback.error}" for path, playback in playbacks if playback.error]
    if len(frames) < 2 * HELD_OUT_EVERY:
        raise NightporterError("\n".join([*errors, "There is too little footage to train on: it takes 2 s or more."]))
    return np.stack(frames), errors


def train_and_measure(frames: Image, steps: int, on_epoch: Callable[[], None]) -> tuple[bytes, Training]:
    run = RUN if len(frames) >= 2 * RUN * HELD_OUT_EVERY else 1
    is_held_out = np.arange(len(frames)) // run % HELD_OUT_EVERY == HELD_OUT_EVERY // 2
    taught, held_out = frames[~is_held_out], frames[is_held_out]
    epochs, training_loss = [], []

    def measure(weights: bytes) -> None:
        epochs.append(fidelity(weights, held_out[:: len(held_out) // 20 + 1]))
        training_loss.append(float(autoencoder.patch_errors(weights, taught[:: len(taught) // 20 + 1]).mean()))
        on_epoch()

    weights = autoencoder.fit(
        taught, steps, watchers={steps * (epoch + 1) // EPOCHS: measure for epoch in range(EPOCHS)}
    )
    final = fidelity(weights, held_out[:: len(held_out) // MAX_MEASURED + 1])
    counts = {"trained_on": len(taught), "held_out": len(held_out)}
    return weights, Training.model_validate(dict(final) | counts | {"epochs": epochs, "training_loss": training_loss})


def fidelity(weights: bytes, frames: Image) -> Fidelity:
    truths, copies = frames.astype(np.float32) / 255, autoencoder.reconstructed(weights, frames)
    losses = np.square(truths - copies).mean(axis=(1, 2, 3))
    alike = [structural_similarity(*pair, data_range=1, channel_axis=2) for pair in zip(truths, copies, strict=True)]
    return Fidelity(
        loss=losses.mean(),
        psnr=np.mean(-10 * np.log10(losses + 1e-12)),
        ssim=float(np.mean(alike)),
        mae=np.abs(truths - copies).mean(),
    )
