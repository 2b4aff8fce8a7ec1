"""What the cascade makes of a stretch of video, and how it got there."""

from enum import StrEnum

from domain.boxes import Detection
from domain.labels import UNKNOWN, Category
from domain.value import Value


class Stage(StrEnum):
    GATE = "gate"
    DETECTOR = "detector"
    AUTOENCODER = "autoencoder"
    ROUTER = "router"
    VLM = "vlm"


class Outcome(StrEnum):
    NORMAL = "normal"
    FOUND = "found"
    CANT_TELL = "cant_tell"


class Step(Value):
    """One stage's answer."""

    stage: Stage
    outcome: Outcome
    confidence: float
    reason: str
    ms: float = 0.0
    failed: bool = False
    """Its model could not be had, or did not answer."""


class ReconstructionError(Value):
    """The autoencoder's mean squared error (Eq. 2), over the pictures that it was shown."""

    mean: float
    max: float


class Embedding(Value):
    space: str
    """Names the encoder. Vectors of two spaces are never compared."""
    vector: bytes
    """Of float16."""


class Assessment(Value):
    outcome: Outcome = Outcome.CANT_TELL
    reason: str = ""
    """One plain sentence."""
    stage: Stage = Stage.GATE
    """The stage whose answer this is."""
    label: str = UNKNOWN
    category: Category = Category.ACTIVITY
    visual: float | None = None
    """Confidence of the detector, the autoencoder or a health check that something is there."""
    contextual: float | None = None
    """Confidence of Stage III that something is there."""
    score: float = 0.0
    """How anomalous the stretch is, 0 to 1."""
    caption: str = ""
    """The VLM's words, where they agree with the label."""
    detections: tuple[Detection, ...] = ()
    """What to box in the snapshot."""
    reconstruction_error: ReconstructionError | None = None
    embedding: Embedding | None = None
    trace: tuple[Step, ...] = ()

    def noting(self, step: Step) -> Assessment:
        """The same answer, with one more stage in its trace."""
        return self.but(trace=(*self.trace, step))

    def decided_by(self, step: Step) -> Assessment:
        """The answer of this stage, in place of the one so far."""
        return self.noting(step).but(outcome=step.outcome, reason=step.reason, stage=step.stage)
