"""A vision-language model, wherever it runs: it answers yes/no questions about a picture and describes it."""

import re
from collections.abc import Sequence
from typing import Protocol

from configs.models import ModelSettings
from domain.boxes import Image
from domain.errors import ModelError
from domain.value import Value
lazy from models.device import choose_device
lazy from models.local_vlm import LocalVlm
lazy from models.remote_vlm import RemoteVlm

MAX_SIDE_PX = 512
DESCRIBE = "Describe what is happening in this picture in one short sentence."


class Answer(Value):
    log_odds: tuple[float | None, ...]
    """Of yes against no, for each question; None where the model said neither."""
    caption: str
    """One sentence, never empty. It is asked for apart from the questions, so that they can't lead it."""


class Vlm(Protocol):
    def ask(self, image: Image, questions: Sequence[str]) -> Answer:
        """Raises ModelError when there is no answer."""


def yes_or_no(question: str) -> str:
    return f"{question} Answer yes or no."


def caption_from(text: str, model: str) -> str:
    """The first sentence of a reply."""
    caption = re.split(r"(?<=[^\W\d][.!?])\s", " ".join(text.split()), maxsplit=1)[0]
    if not any(character.isalpha() for character in caption):
        raise ModelError(f"The VLM {model} gave no description.")
    return caption[:300]


def without_thinking(text: str) -> str:
    """A reply without its reasoning, whose opening tag may be in the prompt and whose end may be cut off."""
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def load_vlm(settings: ModelSettings) -> Vlm:
    if settings.vlm.url:
        return RemoteVlm(settings.vlm)
    return LocalVlm(settings.vlm.model, choose_device(settings.device))
