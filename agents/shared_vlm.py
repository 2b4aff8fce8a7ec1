"""One VLM server, and many workers: when it turns one away, all of them leave it alone."""

from collections.abc import Sequence

from broker.connection import PREFIX, Broker
from domain.boxes import Image
from domain.errors import ModelError, ServerBusyError
from models.vlm import Answer, Vlm

_RESTING = f"{PREFIX}vlm:resting"


class SharedVlm:
    def __init__(self, broker: Broker, vlm: Vlm) -> None:
        self._broker = broker
        self._vlm = vlm

    def ask(self, image: Image, questions: Sequence[str]) -> Answer:
        if reason := self._broker.video.get(_RESTING):
            raise ModelError(reason.decode())
        try:
            return self._vlm.ask(image, questions)
        except ServerBusyError as error:
            self._broker.video.set(_RESTING, str(error), px=round(error.rest_s * 1000))
            raise
