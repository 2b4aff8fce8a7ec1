"""Stage III for one camera: its router, and how often it may take up the VLM. Alarms are not rationed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cascade.memovad import Context, MemoVadRouter
from cascade.semantic import Semantic, StageThree
from domain.assessment import Assessment, Stage
from domain.boxes import Image
from domain.rules import RouterName
from domain.scene import Cues
from domain.value import Message

ASK_EVERY_S = 10.0
BURST = {RouterName.CASCADE: 2, RouterName.MEMOVAD: 30}
"""What MemoVAD asks now, it need not ask again."""
RESERVE_SCORE = 0.7
"""One call more is kept for a picture this suspect, so that faint doubts can't use up its turn."""


class Budget(Message):
    spent: float = 0.0
    """Calls that time has not yet made up for."""
    at_s: float = 0.0
    context: Context = Context()


class Visit(NamedTuple):
    camera: str
    router: RouterName
    now_s: float
    is_alarm: bool = False


def assess_within(
    budget: Budget, semantic: StageThree, images: Sequence[Image], cues: Cues, so_far: Assessment, visit: Visit
) -> tuple[Assessment, Budget]:
    if not isinstance(semantic, Semantic):
        return semantic.assess(images, cues, so_far), budget
    spent = max(budget.spent - abs(visit.now_s - budget.at_s) / ASK_EVERY_S, 0)
    left, router = math.inf if visit.is_alarm else BURST[visit.router] - spent, None
    ask_from = 0 if left >= 1 else RESERVE_SCORE if left >= 0 else math.inf
    if visit.router is RouterName.MEMOVAD and not cues.suspects_fault:
        router = MemoVadRouter(semantic.memovad(), visit.camera, budget.context, visit.now_s, visit.is_alarm)
    assessment = semantic.assess(images, cues.but(camera=visit.camera), so_far, ask_from, router)
    spent += assessment.trace[-1].stage is Stage.VLM
    return assessment, Budget(spent=spent, at_s=visit.now_s, context=router.context if router else budget.context)
