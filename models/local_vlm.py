"""A transformers image-text-to-text model, run in this process."""

import copy
import threading
from collections.abc import Sequence
from typing import Any

import PIL.Image
import torch
lazy from transformers import AutoModelForImageTextToText, AutoProcessor

from domain.boxes import Image
from models.device import quickest_dtype
from models.hub import blamed_on, loading
from models.pictures import as_pil
from models.vlm import DESCRIBE, MAX_SIDE_PX, Answer, caption_from, without_thinking, yes_or_no

CAPTION_TOKENS = 32
ONE_TILE = {"do_image_splitting": False, "crop_to_patches": False, "do_pan_and_scan": False}
"""Each family's switch for cutting a picture into tiles, every one of which costs a whole picture's time."""


class LocalVlm:
    def __init__(self, name: str, device: str) -> None:
        self._name = name
        self._lock = threading.Lock()  # some models keep the picture's positions between calls
        with loading(name) as folder:
            self._model = AutoModelForImageTextToText.from_pretrained(folder, dtype=quickest_dtype(device)).to(device)
            self._model.requires_grad_(False)
            self._processor = AutoProcessor.from_pretrained(folder)
            for switch, off in ONE_TILE.items():
                if hasattr(self._processor.image_processor, switch):
                    setattr(self._processor.image_processor, switch, off)
            self._yes, self._no = self._tokens_for("yes"), self._tokens_for("no")

    def ask(self, image: Image, questions: Sequence[str]) -> Answer:
        picture = as_pil(image, MAX_SIDE_PX)
        with self._lock, blamed_on(self._name), torch.inference_mode():
            describing = self._prompt(picture, DESCRIBE)
            asking = [self._prompt(picture, yes_or_no(question)) for question in questions]
            shared = min(_shared_length(each.input_ids[0], describing.input_ids[0]) for each in [describing, *asking])
            seen = self._prefill(describing, shared)
            log_odds = tuple(self._log_odds_of(self._next_logits(prompt, seen)) for prompt in asking)
            tokens = self._go_on(describing, seen, max_new_tokens=CAPTION_TOKENS).sequences[0]
            text = self._processor.decode(tokens[describing.input_ids.shape[1] :], skip_special_tokens=True)
        return Answer(log_odds=log_odds, caption=caption_from(without_thinking(text), self._name))

    def _next_logits(self, prompt: Any, seen: Any) -> torch.Tensor:
        return self._go_on(prompt, copy.deepcopy(seen), max_new_tokens=1, output_logits=True).logits[0][0]

    def _log_odds_of(self, logits: torch.Tensor) -> float | None:
        log_odds = logits[self._yes].float().logsumexp(0) - logits[self._no].float().logsumexp(0)
        return float(log_odds) if log_odds.isfinite() else None

    def _tokens_for(self, word: str) -> list[int]:
        tokenizer = self._processor.tokenizer
        spellings = [space + case for space in ("", " ") for case in (word, word.title())]
        return sorted({tokenizer.encode(spelling, add_special_tokens=False)[-1] for spelling in spellings})

    def _prompt(self, picture: PIL.Image.Image, text: str) -> Any:
        turn = {"role": "user", "content": [{"type": "image", "image": picture}, {"type": "text", "text": text}]}
        inputs = self._processor.apply_chat_template(
            [turn], add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        )
        return inputs.to(self._model.device, self._model.dtype)

    def _prefill(self, prompt: Any, length: int) -> Any:
        """The model's state after the picture, which is most of the cost and which every prompt begins with."""
        start = {**prompt, **{key: tokens[:, :length] for key, tokens in _per_token(prompt).items()}}
        return self._model(**start, use_cache=True).past_key_values

    def _go_on(self, prompt: Any, seen: Any, **options: Any) -> Any:
        return self._model.generate(
            **_per_token(prompt), cache=seen, do_sample=False, return_dict_in_generate=True, **options
        )


def _per_token(prompt: Any) -> dict[str, torch.Tensor]:
    return {key: value for key, value in prompt.items() if getattr(value, "shape", None) == prompt.input_ids.shape}


def _shared_length(first: torch.Tensor, second: torch.Tensor) -> int:
    length = min(len(first), len(second)) - 1  # each prompt keeps a token to go on from
    return int((first[:length] == second[:length]).cumprod(0).sum())
