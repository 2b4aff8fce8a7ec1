"""A worker's part in the fast stages: fetch the video and the camera's state, run them, pass on what came of it."""

from agents.process import Process
from broker.cameras import Pace, load_state, save_state, set_pace
from broker.tasks import send_report, send_task
from broker.video import get_clip, put_clip
from cameras.decoding import decode_clip, sampled
from cameras.picture import Picture
from cameras.stills import still
from cascade.detection import DetectionStage
from cascade.fast import ALARM_LOOKS_HZ, WATCH_LOOKS_HZ, FastStages, Result
from cascade.reconstruction import Fitted
from cascade.state import CameraState
from domain.assessment import Outcome
from domain.errors import VideoError
from domain.presence import Queue
from domain.task import Task, TaskKind
from models.detector import load_detector


class FastWork:
    def __init__(self, process: Process) -> None:
        settings = process.settings
        self._process = process
        self._broker = process.broker
        detector = load_detector(settings.models)
        self._stages = FastStages(DetectionStage(detector, settings.detection, settings.models.classes))

    def do(self, task: Task) -> None:
        {TaskKind.GLANCE: self._glance, TaskKind.ALARM: self._verify, TaskKind.WATCH: self._watch}[task.kind](task)

    def _glance(self, task: Task) -> None:
        result = self._stages.glance(self._pictures(task, 1)[0])
        if result.assessment.outcome is Outcome.FOUND:
            send_report(self._broker, task.finding(result.assessment, snapshot=task.video[0]))

    def _verify(self, task: Task) -> None:
        spans = [ref.span for ref in task.video]
        self._pass_on(task, self._stages.verify(self._pictures(task, ALARM_LOOKS_HZ), spans, *self._known(task)))

    def _watch(self, task: Task) -> None:
        pace = Pace.CALM
        try:
            _, state = self._stages.watch(self._pictures(task, WATCH_LOOKS_HZ), *self._known(task))
            save_state(self._broker, task.camera, state)
            pace = Pace.EAGER if state.is_settling else Pace.CALM
        finally:
            set_pace(self._broker, task.camera, pace)

    def _pass_on(self, task: Task, result: Result) -> None:
        goes_on = result.cues is not None and any(Queue.SEMANTIC in other.queues for other in self._process.everyone)
        stills = tuple(put_clip(self._broker, still(picture)) for picture in result.pictures[: None if goes_on else 1])
        finding = task.finding(result.assessment, snapshot=stills[0], is_final=not goes_on)
        send_report(self._broker, finding)
        if goes_on:
            follow_up = Task(
                kind=TaskKind.SEMANTIC,
                camera=task.camera,
                alarm=task.alarm,
                video=stills,
                so_far=finding,
                cues=result.cues,
            )
            send_task(self._broker, follow_up)

    def _pictures(self, task: Task, rate_hz: float) -> list[Picture]:
        clips = [get_clip(self._broker, ref) for ref in task.video]
        pictures = [picture for clip in clips for picture in sampled(decode_clip(clip), rate_hz)]
        if not pictures:
            raise VideoError("the video of that moment holds no picture that can be decoded")
        return pictures

    def _known(self, task: Task) -> tuple[CameraState, Fitted | None]:
        state = load_state(self._broker, task.camera, CameraState) or CameraState()
        return state, load_state(self._broker, task.camera, Fitted)
