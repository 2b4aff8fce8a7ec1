"""MemoVAD's objective, Eqs. 17 to 21, for a batch of videos with as many anomalous ones as normal."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from models.student import Recalled, Student

MARGIN = 0.9
TOP, SUREST = 10, 3
"""Clips that stand for a video in its label's loss, and in the gate's. The paper has one."""
RANKING, DISTILLATION, SMOOTHNESS, GATING = 0.3, 0.5, 0.02, 0.5
SPARSITY = 0.05
WITNESS_DECAY = 0.035


class Batch(NamedTuple):
    features: Tensor
    is_anomalous: Tensor
    asked: Tensor
    """For each video, the clips that the teacher was asked about, or -1."""
    answers: Tensor


def total_loss(student: Student, batch: Batch) -> Tensor:
    encoded, labels = student.encoded(batch.features), batch.is_anomalous
    rows, clips = torch.arange(len(labels))[:, None], torch.arange(encoded.shape[1], device=labels.device)
    # Some answers are left out each time, so that it learns to do with few, and with none.
    is_kept = (batch.asked >= 0) & (torch.rand(batch.asked.shape) < 1.3 * torch.rand(len(labels), 1) - 0.1).to(
        labels.device
    )
    is_known = is_kept[:, None] & (batch.asked[:, None] <= clips[:, None])
    keys = student.keys(batch.features)
    alike = functional.normalize(keys, dim=-1) @ functional.normalize(keys[rows, batch.asked], dim=-1).mT
    recalled = Recalled(keys[rows, batch.asked][:, None], batch.answers[:, None], alike, is_known)
    enriched = student.enriched(encoded, recalled)
    logits = student.logits(enriched)
    scores, top = logits.sigmoid(), logits.topk(TOP)
    return (
        bags(logits, top.values, labels)
        + witnessing(student, batch)
        + RANKING * ranking(scores, labels)
        + DISTILLATION * distillation(student.distil(enriched[rows, batch.asked]), batch.answers, batch.asked >= 0)
        + SMOOTHNESS * smoothness(scores)
        + GATING * gating(student.dirichlet(encoded), top.indices[:, :SUREST], labels)
    )


def bags(logits: Tensor, top: Tensor, is_anomalous: Tensor) -> Tensor:
    """Not the paper's: ranking alone leaves the scores uncalibrated, and learns from one clip of a normal video."""
    videos = functional.binary_cross_entropy_with_logits(top.mean(1), is_anomalous.float())
    return videos + functional.softplus(logits[~is_anomalous]).mean()


def witnessing(student: Student, batch: Batch) -> Tensor:
    """Not the paper's: logistic regression from an answer to its video's label."""
    said = student.witness(batch.answers).squeeze(-1)
    losses = functional.binary_cross_entropy_with_logits(
        said, batch.is_anomalous.float()[:, None].expand_as(said), reduction="none"
    )
    return (
        losses[batch.asked >= 0].sum() / (batch.asked >= 0).sum().clamp(min=1)
        + WITNESS_DECAY * student.witness.weight.square().sum()
    )


def ranking(scores: Tensor, is_anomalous: Tensor) -> Tensor:
    """Eq. 17."""
    return (MARGIN - scores[is_anomalous].amax(1) + scores[~is_anomalous].amax(1)).relu().mean()


def distillation(projected: Tensor, answers: Tensor, is_asked: Tensor) -> Tensor:
    """Eq. 18."""
    return ((projected - answers).square().mean(-1) * is_asked).sum() / (is_asked.sum() + 1e-6)


def smoothness(scores: Tensor) -> Tensor:
    """Eq. 19."""
    return (scores.diff().square().sum(1) + SPARSITY * scores.sum(1)).mean()


def gating(alpha: Tensor, top: Tensor, is_anomalous: Tensor) -> Tensor:
    """Eq. 20, on an anomalous video's top clips and on all of a normal one's, whose label holds throughout."""
    anomalous = alpha[torch.arange(len(top))[:, None], top][is_anomalous].flatten(0, 1)
    return _evidential(anomalous, 1) + _evidential(alpha[~is_anomalous].flatten(0, 1), 0)


def _evidential(alpha: Tensor, label: int) -> Tensor:
    """Sensoy et al.'s expected cross-entropy, and the divergence that evidence for the wrong class brings."""
    wrong = alpha[:, 1 - label]
    return (alpha.sum(1).digamma() - alpha[:, label].digamma() + 0.5 * (wrong.log() + 1 / wrong - 1)).mean()
