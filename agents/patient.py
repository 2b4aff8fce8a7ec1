"""One camera under the monitor: takes in its bulletins, and reports the faults that begin and end."""

import math
import time

from agents.process import Process
from broker.cameras import Suspicion, forget_state, load_state, save_state
from broker.tasks import send_report, send_task
from broker.video import get_clip, put_clip
from cameras.checkup import Baseline, Checkup, needs_second_opinion
from cameras.decoding import decode_clip
from cameras.peeking import peek
from cameras.reader import wait_before_retry_s
from cameras.source import LoginRefusedError
from cameras.stills import still
from domain import labels
from domain.bulletin import Bulletin
from domain.errors import VideoError
from domain.presence import Queue
from domain.task import Task, TaskKind
from domain.video import ClipRef

SUSPICION_TTL_S = 5
FRESH_ACCEPT_S = 600


class Patient:
    def __init__(self, process: Process, name: str) -> None:
        self._process = process
        self._broker = process.broker
        self._name = name
        self._checkup = Checkup(name, load_state(self._broker, name, Baseline, durable=True) or Baseline())
        self._saved = self._checkup.baseline
        self._seen: ClipRef | None = None
        self._is_accepted = False
        self._refusals = 0
        self._peek_after_s = -math.inf

    def is_worth_a_look(self, bulletin: Bulletin) -> bool:
        """Between routine probes: something is wrong, was wrong, or has just changed."""
        has_stirred = bulletin.stirred_s > (self._seen.span.end_s if self._seen else 0)
        is_unwell = self._checkup.is_uneasy or self._name in self._process.standing.faults
        return bool(has_stirred or is_unwell or bulletin.offline_because or bulletin.frozen_since_s)

    def peek(self) -> Bulletin | None:
        """Opens the stream itself, briefly. That is for when no event agent holds it: some cameras allow one client."""
        if time.monotonic() < self._peek_after_s:
            return None
        camera, now_s = self._process.settings.cameras[self._name], self._broker.now_s()
        try:
            picture = peek(camera.location(), camera.aspect, now_s)
        except VideoError as error:
            if isinstance(error, LoginRefusedError):
                self._refusals += 1
                self._peek_after_s = time.monotonic() + wait_before_retry_s(self._refusals, login_refused=True)
            self._checkup.note_link(str(error), now_s - 2)  # it has tried for itself, and need not wait to be sure
            return Bulletin(offline_because=str(error))
        self._refusals = 0
        if picture is None:
            return None
        return Bulletin(facts=picture.facts, picture=put_clip(self._broker, still(picture)), looked_s=now_s)

    def examine(self, bulletin: Bulletin) -> None:
        standing, broker = self._process.standing, self._broker
        faults = standing.faults.get(self._name, ())
        if (accepted_s := standing.decisions.accepted_s.get(self._name, 0)) > self._checkup.baseline.accepted_s:
            self._checkup, self._seen = Checkup(self._name, Baseline(accepted_s=accepted_s)), None
            self._is_accepted = self._broker.now_s() - accepted_s < FRESH_ACCEPT_S
        checkup = self._checkup
        if bulletin.offline_because or bulletin.facts:
            checkup.note_link(bulletin.offline_because, broker.now_s())
        # With the baseline lost, a camera that was turned away must not come to pass for right.
        is_lost = labels.CAMERA_MOVED in faults and not checkup.baseline.view.references and not self._is_accepted
        if bulletin.facts and bulletin.picture and not is_lost:
            self._see(bulletin.picture, bulletin.looked_s)
            checkup.note_freeze(bulletin.frozen_since_s, bulletin.looked_s)
            checkup.note_facts(bulletin.facts, bulletin.looked_s)
        if checkup.baseline is not self._saved:
            save_state(broker, self._name, checkup.baseline, durable=True)
            self._saved = checkup.baseline
        if checkup.suspicion:
            save_state(broker, self._name, Suspicion(reason=checkup.suspicion), ttl_s=SUSPICION_TTL_S)
        else:
            forget_state(broker, self._name, Suspicion)
        self._report(faults, bulletin.picture)

    def _see(self, ref: ClipRef, looked_s: float) -> None:
        try:
            pictures = list(decode_clip(get_clip(self._broker, ref))) if ref != self._seen else []
        except VideoError:
            return
        for picture in pictures:
            self._checkup.see(picture.grey, picture.time_s)
        self._checkup.see_again(looked_s)
        self._seen = ref

    def _report(self, faults: tuple[str, ...], picture: ClipRef | None) -> None:
        has_worker = any(Queue.FAST in other.queues for other in self._process.everyone)
        for finding in self._checkup.changes(faults):
            finding = finding.but(snapshot=picture or self._seen)
            if picture and has_worker and needs_second_opinion(finding):
                send_task(self._broker, Task(kind=TaskKind.HEALTH, camera=self._name, video=(picture,), so_far=finding))
            else:
                send_report(self._broker, finding)
