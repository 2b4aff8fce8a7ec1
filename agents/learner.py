"""A worker's spare time: it collects ordinary pictures, and fits each camera's autoencoders to them."""

import cv2
import numpy as np
import structlog

from agents.process import Process
from broker import lessons
from broker.cameras import load_state, save_state
from cameras.picture import Picture
from cascade.fitting import fit_apart
from cascade.reconstruction import Fitted, light_of, thumbnail
from domain.errors import ModelError
from domain.presence import MIN_PICTURES

log = structlog.get_logger()

FIRST_EVERY_S = 1.0
LATER_EVERY_S = 180.0
"""Between pictures, before the first fit and after it. The pictures kept then span some six hours."""
IDLE_S = 5.0


class Learner:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._broker = process.broker
        self._cpu_share = process.settings.learning.cpu_share
        if self._cpu_share:
            process.keep(self._fit_when_due)

    def fitted_for(self, camera: str, picture: Picture) -> Fitted | None:
        return load_state(self._broker, lessons.subject_of(camera, light_of(thumbnail(picture))), Fitted, durable=True)

    def collect(self, camera: str, picture: Picture) -> None:
        if not self._cpu_share:
            return
        small = thumbnail(picture)
        subject = lessons.subject_of(camera, light_of(small))
        every_s = LATER_EVERY_S if lessons.progress(self._broker, subject).fits else FIRST_EVERY_S
        if lessons.is_turn_to_collect(self._broker, subject, every_s):
            fresh = lessons.add_picture(self._broker, subject, cv2.imencode(".png", small)[1].tobytes())
            if fresh >= MIN_PICTURES:
                lessons.ask_for_fit(self._broker, subject)

    def _fit_when_due(self) -> None:
        rest_s = IDLE_S
        while not self._process.stop.wait(rest_s):
            rest_s = IDLE_S
            if (due := lessons.next_to_fit(self._broker)) is None or len(due[1]) < MIN_PICTURES:
                continue
            subject, pngs = due
            pictures = [
                np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR), np.uint8) for png in pngs
            ]
            try:
                fitted, cpu_s = fit_apart(pictures, load_state(self._broker, subject, Fitted, durable=True))
            except ModelError as error:
                log.warning("An autoencoder could not be fitted.", subject=subject, cause=str(error))
                continue
            save_state(self._broker, subject, fitted, durable=True)
            lessons.count_fit(self._broker, subject)
            log.info("An autoencoder was fitted.", subject=subject, pictures=len(pictures), cpu_s=round(cpu_s, 1))
            rest_s = max(IDLE_S, cpu_s / self._cpu_share - cpu_s)
