"""MemoVAD's student: context (Eq. 4), evidence (Eqs. 10 to 12), retrieval (5, 6), adapter (8, 9), score (16)."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from pydantic import ValidationError
from torch import Tensor, nn

from domain.errors import SettingsError
from domain.value import Message

Array = NDArray[np.float32]
HEADS = 4
ADAPTER_RATIO = 4
TESTIMONY, TESTIMONY_SHARPNESS, TESTIMONY_NULL = 1.5, 2.0, 0.3


class Design(Message):
    """Stored with the weights."""

    backbone: str
    """A model's name, or `features` for feature files."""
    input_size: int
    sentence_encoder: str
    semantic_size: int
    """A teacher's answer: its sentence's embedding, and its verdict."""
    width: int = 64
    window: int = 4
    """L, in clips. With 1 there is no temporal context encoder."""
    uncertain: float = 0.5
    similar: float = 0.5
    """τ_unc and τ_sim, as chosen on the validation videos."""


class Recalled(NamedTuple):
    """For each clip, the entries of the memory that it may attend to, padded to one length."""

    keys: Tensor
    values: Tensor
    alike: Tensor
    is_there: Tensor


class Student(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, width = design, design.width
        self.mean = nn.Buffer(torch.zeros(design.input_size))
        self.scale = nn.Buffer(torch.ones(design.input_size))
        self.embed = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(design.input_size, 4 * width),
            nn.GELU(),
            nn.Dropout(0.5),
            nn.Linear(4 * width, width),
        )
        self.positions = nn.Parameter(0.02 * torch.randn(design.window, width))
        layer = nn.TransformerEncoderLayer(width, HEADS, width, 0.0, "gelu", batch_first=True, norm_first=True)
        self.context = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
        self.causal = nn.Buffer(nn.Transformer.generate_square_subsequent_mask(design.window), persistent=False)
        self.gating = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 2), nn.Softplus())
        self.query, self.key = (nn.Linear(size, width, bias=False) for size in (width, design.input_size))
        self.sharpness, self.null = nn.Parameter(torch.linspace(0, 8, HEADS)), nn.Parameter(torch.full((HEADS,), -1.0))
        self.value = nn.Sequential(nn.Dropout(0.3), nn.Linear(design.semantic_size, width))
        self.adapter = nn.Sequential(
            nn.Linear(2 * width, 2 * width // ADAPTER_RATIO), nn.GELU(), nn.Linear(2 * width // ADAPTER_RATIO, width)
        )
        self.witness = nn.Linear(design.semantic_size, 1, bias=False)
        self.alpha = nn.Parameter(torch.zeros(()))
        self.norm, self.head = nn.LayerNorm(width), nn.Linear(width, 1)
        self.distil = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, design.semantic_size))

    def keys(self, features: Tensor) -> Tensor:
        """The whitened features. The paper has h_pre, but weak labels press that onto one line."""
        return (features - self.mean) / self.scale

    def encoded(self, features: Tensor) -> Tensor:
        """h_pre for (videos, clips, features). Each clip's window is computed afresh, so streaming gives the same."""
        clips, window = self.embed(self.keys(features)), self.design.window
        if window == 1:
            return clips
        # Before a stream's start, its first clip stands in.
        history = (torch.arange(clips.shape[1])[:, None] + torch.arange(1 - window, 1)).clamp(min=0)
        windows = (clips[:, history] + self.positions).flatten(0, 1)
        return self.context(windows, mask=self.causal, is_causal=True)[:, -1].view_as(clips)

    def dirichlet(self, encoded: Tensor) -> Tensor:
        """α, for normal and anomalous."""
        return self.gating(encoded) + 1

    def enriched(self, encoded: Tensor, recalled: Recalled) -> Tensor:
        queries, keys = (it.unflatten(-1, (HEADS, -1)) for it in (self.query(encoded), self.key(recalled.keys)))
        learned = (queries.unsqueeze(-3) * keys).mean(-1)
        logits = (learned + self.sharpness * (recalled.alike.unsqueeze(-1) - 1)).masked_fill(
            ~recalled.is_there.unsqueeze(-1), -torch.inf
        )
        # The null slot lets a clip attend to nothing, and gives an empty memory a meaning.
        weights = torch.cat([logits, self.null.expand(*logits.shape[:-2], 1, HEADS)], -2).softmax(-2)[..., :-1, :]
        semantic = (weights.unsqueeze(-1) * self.value(recalled.values).unflatten(-1, (HEADS, -1))).sum(-3).flatten(-2)
        return self.norm(encoded + self.alpha * self.adapter(torch.cat([encoded, semantic], -1)))

    def testimony(self, recalled: Recalled) -> Tensor:
        """What the teacher's answers say by themselves. An adapter that knows its videos learns to ignore them."""
        weights = (TESTIMONY_SHARPNESS * (recalled.alike - 1)).exp() * recalled.is_there
        return (
            TESTIMONY
            * (weights * self.witness(recalled.values).squeeze(-1)).sum(-1)
            / (weights.sum(-1) + TESTIMONY_NULL)
        )

    def logits(self, enriched: Tensor) -> Tensor:
        return self.head(enriched).squeeze(-1)


class Reading(NamedTuple):
    key: Array
    encoded: Array
    uncertainty: float
    belief: float
    """The evidence's own share for an anomaly."""


class Reader:
    """A trained student, for arrays."""

    def __init__(self, student: Student) -> None:
        self.student = student.eval()
        self.design = student.design

    @torch.inference_mode()
    def read(self, features: Array) -> list[Reading]:
        """For each of one stream's clips, in order."""
        encoded = self.student.encoded(clips := torch.from_numpy(features)[None])[0]
        keys, alpha = self.student.keys(clips)[0].numpy(), self.student.dirichlet(encoded).numpy()
        uncertainty, score = (2 / alpha.sum(1)).tolist(), (alpha[:, 1] / alpha.sum(1)).tolist()
        return list(map(Reading, keys, encoded.numpy(), uncertainty, score, strict=True))

    @torch.inference_mode()
    def log_odds(self, reading: Reading, memories: Sequence[tuple[Array, Array, float]]) -> tuple[float, float]:
        """Its own, and the testimony. Each memory is a key, a value and a cosine."""
        shapes = (-1, self.design.input_size), (-1, self.design.semantic_size), (-1,)
        parts = (
            np.array([it[part] for it in memories], np.float32).reshape(shape) for part, shape in enumerate(shapes)
        )
        recalled = Recalled._make([*map(torch.from_numpy, parts), torch.ones(len(memories), dtype=torch.bool)])
        enriched = self.student.enriched(torch.from_numpy(reading.encoded), recalled)
        return float(self.student.logits(enriched)), float(self.student.testimony(recalled))


def save(student: Student, path: Path) -> None:
    path.write_bytes(safetensors.torch.save(student.state_dict(), {"design": student.design.model_dump_json()}))


def load(path: Path, backbone: str, sentence_encoder: str) -> Reader:
    try:
        with safetensors.safe_open(path, "pt") as file:
            student = Student(Design.model_validate_json((file.metadata() or {})["design"]))
        student.load_state_dict(weights := safetensors.torch.load_file(path))
    except OSError, KeyError, RuntimeError, ValidationError, safetensors.SafetensorError:
        raise SettingsError(f"{path}: this is missing, damaged, or not from `nightporter train memovad`.") from None
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise SettingsError(f"{path}: some of these weights are not numbers.")
    for part, name in (("backbone", backbone), ("sentence_encoder", sentence_encoder)):
        if (trained_for := getattr(student.design, part)) != name:
            raise SettingsError(
                f"{path}: these weights are for the {part.replace('_', ' ')} {trained_for}, not {name}."
            )
    return Reader(student)
