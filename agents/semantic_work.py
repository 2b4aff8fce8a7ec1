"""A worker's part in Stage III."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import structlog

from agents.process import Process
from agents.shared_memory import SharedMemory
from agents.shared_vlm import SharedVlm
from broker.cameras import Newest, load_state, save_state
from broker.outputs import count
from broker.phrases import answer_one
from broker.standing import corrections_at
from broker.tasks import send_report
from broker.video import get_clip
from cameras.decoding import decode_clip
from cascade.budget import Budget, Visit, assess_within
from cascade.semantic import Semantic
from cascade.stages import load_stage_three
from domain.assessment import Outcome, Stage
from domain.errors import MessageError, ModelError
from domain.rules import RouterName
from domain.task import Task
from models.remote_vlm import RemoteVlm

log = structlog.get_logger()

STALE_S = 8.0
"""A watch that has waited this long gives way to a newer one of its camera, so each camera gets its turn."""


class SemanticWork:
    def __init__(self, process: Process) -> None:
        self.problem: str | None = None
        self._process = process
        self._broker = process.broker
        self._marks, self._are_marks_remembered = "", True
        self._memory: SharedMemory | None = None
        self._semantic = load_stage_three(process.settings, self._shared)
        try:
            self._semantic.warm_up()
        except ModelError as error:
            # The fast stages still give verdicts, and the model is tried again as tasks need it.
            self.problem = str(error)
            log.error("Stage III is not whole.", cause=self.problem)
        if isinstance(self._semantic, Semantic):
            process.keep(partial(self._answer_searches, self._semantic))

    def do(self, task: Task) -> None:
        if task.so_far is None or task.cues is None:
            raise MessageError("A task for Stage III lacks what the fast stages found.")
        is_late = not task.alarm and self._broker.now_s() - task.so_far.span.end_s > STALE_S
        if is_late and (newest := load_state(self._broker, task.camera, Newest)) and newest.task_id != task.id:
            count(self._broker, "shed_semantic_tasks")
            return
        images = [picture.image for ref in task.video for picture in decode_clip(get_clip(self._broker, ref))]
        finding = task.so_far
        budget = load_state(self._broker, task.camera, Budget) or Budget()
        visit = Visit(task.camera, task.rules.router, finding.span.end_s, is_alarm=task.alarm is not None)
        with self._up_to_date(visit.router):
            assessment, budget = assess_within(budget, self._semantic, images, task.cues, finding.assessment, visit)
        if not task.alarm:
            save_state(self._broker, task.camera, budget)
        if (last := assessment.trace[-1]).failed or last.stage is Stage.VLM:
            self.problem = last.reason if last.failed else None
            count(self._broker, "failed_model_calls" if last.failed else "vlm_calls")
        if task.alarm or assessment.outcome is Outcome.FOUND:
            send_report(self._broker, finding.but(assessment=assessment, is_final=True))

    def _shared(self, model: Any) -> Any:
        return SharedVlm(self._broker, model) if isinstance(model, RemoteVlm) else model

    @contextmanager
    def _up_to_date(self, router: RouterName) -> Iterator[None]:
        """With the operators' marks, and with what other workers have put in the memory."""
        semantic, marks = self._semantic, self._process.standing.feedback
        if isinstance(semantic, Semantic) and marks != self._marks:
            semantic.learn_from(corrections_at(self._broker).items)
            self._marks, self._are_marks_remembered = marks, False
        if router is not RouterName.MEMOVAD or not isinstance(semantic, Semantic):
            yield
            return
        memovad = semantic.memovad()
        self._memory = self._memory or SharedMemory(self._broker, memovad.space, memovad.memory)
        with self._memory.in_step():
            if not self._are_marks_remembered:
                memovad.learn_from(semantic.feedback.corrections, self._broker.now_s())
                self._are_marks_remembered = True
            yield

    def _answer_searches(self, semantic: Semantic) -> None:
        while not self._process.stop.is_set():
            with suppress(ModelError):
                answer_one(self._broker, semantic.phrase)
