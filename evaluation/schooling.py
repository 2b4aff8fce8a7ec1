"""Trains MemoVAD's student from video labels alone: by itself, then with a teacher's answers where it is unsure."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from configs.memovad import MemoVadSettings
from domain.errors import SettingsError
from domain.value import Message
from evaluation.features import Video
from evaluation.page import Plot, Table
from evaluation.streaming import play, query_rate
from evaluation.uca import UcaTeacher
from models.encoders import embedding_size
from models.student import Design, Reader, Student
from models.student_losses import Batch, total_loss

CLIPS = 32
PAIRS = 32
LEARNING_RATE = 1e-3
ASKED = 4
"""Clips of each training video."""
VALIDATION_EVERY = 6
QUERY_RATE = 0.07
AVERAGING = 0.98


class Schooling(Message):
    trained_on: int
    validated_on: int
    losses: list[float]
    video_auc: float
    uncertain: float
    similar: float

    def tables(self) -> list[Table]:
        row = (
            self.trained_on,
            self.validated_on,
            *(f"{it:.3f}" for it in (self.video_auc, self.uncertain, self.similar)),
        )
        return [Table(["Videos trained on", "For validation", "Their video AUC", "τ_unc", "τ_sim"], [row])]

    def plots(self) -> list[Plot]:
        return [Plot("Loss", "epoch", "loss", {"loss": [(float(n), loss) for n, loss in enumerate(self.losses, 1)]})]


def split(videos: Sequence[Video]) -> tuple[list[Video], list[Video]]:
    """For training and for validation, the same whatever the seed."""
    taught, held_out = [], []
    for is_anomalous in (False, True):
        kind = [video for video in videos if video.is_anomalous == is_anomalous]
        if len(kind) < 2:
            raise SettingsError("It takes two normal videos and two anomalous ones. Put the normal ones in `normal`.")
        held_out += kind[1::VALIDATION_EVERY]
        taught += [video for index, video in enumerate(kind) if index % VALIDATION_EVERY != 1]
    return taught, held_out


def design_for(videos: Sequence[Video], backbone: str, sentence_encoder: str) -> Design:
    size = split(videos)[0][0].features.shape[1]
    meaning = embedding_size(sentence_encoder)
    return Design(backbone=backbone, input_size=size, sentence_encoder=sentence_encoder, semantic_size=meaning + 1)


class School:
    def __init__(
        self, videos: Sequence[Video], design: Design, teacher: UcaTeacher | None, seed: int, device: str
    ) -> None:
        self._videos, self._held_out = split(videos)
        self._teacher, self._seed, self._device = teacher, seed, device
        self._features = torch.from_numpy(np.stack([_resampled(video.features) for video in self._videos]))
        self._labels = torch.tensor([video.is_anomalous for video in self._videos])
        torch.manual_seed(seed)
        self._student = Student(design)
        self._student.mean.copy_(self._features.mean((0, 1)))
        self._student.scale.copy_(self._features.std((0, 1)) + 1e-3 * self._features.std() + 1e-9)
        self._student.to(device)
        self._average = torch.optim.swa_utils.AveragedModel(
            self._student, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(AVERAGING)
        )
        groups = [
            [it for it in self._student.parameters() if (it.dim() > 1) == is_matrix] for is_matrix in (True, False)
        ]
        quick: dict[str, Any] = {"params": groups[1], "lr": 10 * LEARNING_RATE, "weight_decay": 0}
        self._optimiser = torch.optim.AdamW([{"params": groups[0]}, quick], LEARNING_RATE, weight_decay=0.1, fused=True)
        self._asked = torch.full((len(self._videos), ASKED), -1)
        self._answers = torch.zeros(len(self._videos), ASKED, design.semantic_size)
        self._losses: list[float] = []

    def train(self, epochs: int, checkpoint: Path, on_epoch: Callable[[int], None]) -> None:
        """Goes on from the checkpoint, if that is of the same data and settings."""
        course = hashlib.sha256(self._features.numpy().data)
        course.update(
            f"{self._student.design} {self._labels.tolist()} {self._seed} {epochs} {not self._teacher}".encode()
        )
        if checkpoint.exists():
            self._resume(torch.load(checkpoint, map_location="cpu"), course.hexdigest())
        for epoch in range(len(self._losses), epochs):
            if self._teacher and epoch == epochs // 4:
                self._consult(self._teacher)
            torch.manual_seed(self._seed * 10_000 + epoch)
            self._losses.append(self._epoch())
            state = {name: part.state_dict() for name, part in self._parts().items()}
            progress = {"course": course.hexdigest(), "losses": self._losses, "lessons": (self._asked, self._answers)}
            torch.save(state | progress, draft := checkpoint.with_suffix(".draft"))
            draft.replace(checkpoint)
            on_epoch(epoch + 1)

    def graduate(self, settings: MemoVadSettings) -> tuple[Student, Schooling]:
        """With τ_unc at the validation clips' median, and the τ_sim that then queries them at `QUERY_RATE`."""
        student = self._average.module.cpu()
        assert isinstance(student, Student)
        reader = Reader(student)
        readings = [reading.uncertainty for video in self._held_out for reading in reader.read(video.features)]
        uncertain, low, high = float(np.median(readings)), -1.0, 1.0
        for _ in range(6):
            trial = settings.model_copy(
                update={"uncertain": uncertain, "similar": (similar := (low + high) / 2), "gate": "hybrid"}
            )
            is_over = query_rate(play(self._held_out, reader, lambda *_: None, trial)) > QUERY_RATE
            low, high = (low, similar) if is_over else (similar, high)
        student.design = student.design.but(uncertain=uncertain, similar=low)
        alone = play(self._held_out, reader, None, settings)
        pairs = [(video.is_anomalous, max(alone[video.name].scores)) for video in self._held_out]
        return student, Schooling(
            trained_on=len(self._videos),
            validated_on=len(self._held_out),
            losses=self._losses,
            video_auc=roc_auc_score(*zip(*pairs, strict=True)),
            uncertain=uncertain,
            similar=low,
        )

    def _parts(self) -> dict[str, torch.nn.Module | torch.optim.Optimizer]:
        return {"student": self._student, "average": self._average, "optimiser": self._optimiser}

    def _resume(self, saved: dict[str, Any], course: str) -> None:
        if saved["course"] == course:
            for name, part in self._parts().items():
                part.load_state_dict(saved[name])
            self._losses, (self._asked, self._answers) = saved["losses"], saved["lessons"]

    def _epoch(self) -> float:
        self._student.train()
        kinds = [torch.nonzero(self._labels == is_anomalous)[:, 0] for is_anomalous in (False, True)]
        losses = []
        for _ in range(max(len(self._videos) // (2 * PAIRS), 10)):
            chosen = torch.cat([kind[torch.randint(len(kind), (PAIRS,))] for kind in kinds])
            parts = self._features, self._labels, self._asked, self._answers
            loss = total_loss(self._student, Batch(*(part[chosen].to(self._device) for part in parts)))
            self._optimiser.zero_grad()
            loss.backward()
            self._optimiser.step()
            self._average.update_parameters(self._student)
            losses.append(loss.item())
        return float(np.mean(losses))

    @torch.no_grad()
    def _consult(self, teacher: UcaTeacher) -> None:
        """About the least certain clip in each quarter of each video."""
        self._student.eval()
        parts = self._features.split(256)
        strength = torch.cat([self._student.dirichlet(self._student.encoded(it.to(self._device))) for it in parts]).sum(
            -1
        )
        clips = strength.cpu().view(len(self._videos), ASKED, -1).argmin(-1) + torch.arange(0, CLIPS, CLIPS // ASKED)
        questions = [
            [(video.name, clip, CLIPS) for clip in own] for video, own in zip(self._videos, clips.tolist(), strict=True)
        ]
        teacher.prepare(question for own in questions for question in own)
        for row, column in np.ndindex(*clips.shape):
            if lesson := teacher.ask(*questions[row][column]):
                self._asked[row, column], self._answers[row, column] = (
                    clips[row, column],
                    torch.from_numpy(lesson.value),
                )


def _resampled(features: NDArray[np.float32]) -> NDArray[np.float32]:
    starts = np.arange(CLIPS + 1) * len(features) // CLIPS
    return np.stack([features[start : max(end, start + 1)].mean(0) for start, end in itertools.pairwise(starts)])
