"""A worker's part in the fast stages: fetch the video and the camera's state, run them, pass on what came of it."""

from functools import partial

from agents.learner import Learner
from agents.process import Process
from broker.cameras import Newest, load_state, save_state, set_pace
from broker.outputs import have_verdicts
from broker.tasks import GLANCES, send_report, send_task
from broker.video import get_clip, put_clip
from cameras.decoding import decode_clip, sampled
from cameras.picture import Picture
from cameras.stills import still
from cascade import verifying, watching
from cascade.conclusion import Result
from cascade.stages import load_fast
from cascade.state import CameraState
from domain.assessment import Outcome
from domain.errors import VideoError
from domain.labels import LOITERING, PERSON
from domain.pace import Pace
from domain.presence import Queue
from domain.rules import Policy
from domain.scene import Cues
from domain.task import Finding, Task, TaskKind
from domain.video import ClipRef

UNHURRIED_GLANCES = 3


class FastWork:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._broker = process.broker
        self._fast = load_fast(process.settings)
        self._learner = Learner(process)

    def do(self, task: Task) -> None:
        kinds = TaskKind.GLANCE, TaskKind.ALARM, TaskKind.WATCH, TaskKind.HEALTH
        dict(zip(kinds, (self._glance, self._verify, self._watch, self._check), strict=True))[task.kind](task)

    def _glance(self, task: Task) -> None:
        if have_verdicts(self._broker, task.alarms):
            return
        is_hurried = self._broker.main.xlen(GLANCES) > UNHURRIED_GLANCES
        result = verifying.glance(self._fast.detection, self._pictures(task)[0], task.rules, is_hurried)
        if result.assessment.outcome is Outcome.FOUND:
            send_report(self._broker, task.finding(result.assessment, snapshot=task.video[0]))

    def _verify(self, task: Task) -> None:
        if not task.is_review and have_verdicts(self._broker, task.alarms):
            send_task(self._broker, task.but(is_review=True))
            return
        pictures, spans = self._pictures(task), [ref.span for ref in task.video]
        fitted_for = partial(self._learner.fitted_for, task.camera)
        self._pass_on(task, pictures, self._fast.verify(pictures, spans, self._state(task), fitted_for, task.rules))

    def _watch(self, task: Task) -> None:
        pace = Pace.CALM
        try:
            pictures, before = self._pictures(task), self._state(task)
            fitted_for = partial(self._learner.fitted_for, task.camera)
            result, state = self._fast.watch(pictures, before, fitted_for, task.rules)
            save_state(self._broker, task.camera, state)
            pace = state.pace
            if result.assessment.label in (PERSON, LOITERING) and not self._has_stage_three():
                pace = Pace.FOLLOWING
            if result.is_ordinary:
                self._learner.collect(task.camera, pictures[-1])
            if task.rules.watch and result.assessment.outcome is not Outcome.NORMAL:
                self._pass_on(task, pictures, result)
        finally:
            set_pace(self._broker, task.camera, pace)

    def _check(self, task: Task) -> None:
        """Where the detector disagrees with the monitor, Stage III is asked."""
        if fault := task.so_far:
            if watching.somebody_is_close(self._fast.detection, self._pictures(task)[0]):
                fault = fault.but(assessment=fault.assessment.but(outcome=Outcome.CANT_TELL))
                self._ask_stage_three(task, task.video, fault, Cues(suspects_fault=True))
            else:
                send_report(self._broker, fault)

    def _pass_on(self, task: Task, video: list[Picture], result: Result) -> None:
        goes_on = result.cues is not None and self._has_stage_three()
        is_awaited = goes_on and task.rules.policy is not Policy.FASTEST
        snapshot = put_clip(self._broker, still(result.pictures[0]))
        send_report(self._broker, finding := task.finding(result.assessment, snapshot, is_final=not is_awaited))
        if goes_on and (cues := (result := result.for_stage_three(video, task.rules)).cues):
            stills = tuple(put_clip(self._broker, still(picture)) for picture in result.pictures)
            self._ask_stage_three(task, stills, finding, cues)

    def _ask_stage_three(self, task: Task, stills: tuple[ClipRef, ...], so_far: Finding, cues: Cues) -> None:
        if self._has_stage_three():
            asked = Task(kind=TaskKind.SEMANTIC, camera=task.camera, alarm=task.alarm, video=stills, rules=task.rules)
            if not task.alarm:
                save_state(self._broker, task.camera, Newest(task_id=asked.id))
            send_task(self._broker, asked.but(so_far=so_far, cues=cues, is_review=task.is_review))

    def _has_stage_three(self) -> bool:
        return any(Queue.SEMANTIC in other.queues for other in self._process.everyone)

    def _pictures(self, task: Task) -> list[Picture]:
        clips = [get_clip(self._broker, ref) for ref in task.video]
        pictures = [picture for clip in clips for picture in sampled(decode_clip(clip), verifying.LOOKS_HZ)]
        if not pictures:
            raise VideoError("the video of that moment holds no picture that can be decoded")
        return pictures

    def _state(self, task: Task) -> CameraState:
        return load_state(self._broker, task.camera, CameraState) or CameraState()
