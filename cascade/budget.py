"""How often a camera that is only watched may take up the VLM. Alarms are not rationed."""

from collections.abc import Sequence

from cascade.semantic import StageThree
from domain.assessment import Assessment, Stage
from domain.boxes import Image
from domain.scene import Cues
from domain.value import Message

ASK_EVERY_S = 10.0


class Budget(Message):
    asked_s: float | None = None


def assess_within(
    budget: Budget, semantic: StageThree, images: Sequence[Image], cues: Cues, so_far: Assessment, now_s: float
) -> tuple[Assessment, Budget]:
    may_ask = not semantic.is_rationed or budget.asked_s is None or abs(now_s - budget.asked_s) >= ASK_EVERY_S
    assessment = semantic.assess(images, cues, so_far, may_ask)
    return assessment, Budget(asked_s=now_s) if assessment.trace[-1].stage is Stage.VLM else budget
