"""A VLM behind an OpenAI-compatible URL: Ollama, llama.cpp, vLLM or a hosted service."""

import base64
import io
import re
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

import httpx
import numpy as np
from pydantic import BaseModel, Field, ValidationError

from configs.models import VlmSettings
from domain.boxes import Image
from domain.errors import ModelError
from models.pictures import as_pil
from models.vlm import DESCRIBE, MAX_SIDE_PX, Answer, caption_from, without_thinking, yes_or_no

MAX_TOKENS = 80
SPOKEN_LOG_ODDS = {"yes": 2.0, "no": -2.0}
"""What a bare word is worth, from a server that gives no probabilities."""
EXTRAS = {"logprobs": True, "top_logprobs": 5, "reasoning_effort": "none"}
"""Wanted, but some servers refuse a request that has them."""


class _Candidate(BaseModel):
    token: str
    logprob: float = Field(allow_inf_nan=False)


class _Token(_Candidate):
    top_logprobs: list[_Candidate] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class RemoteVlm:
    """Its errors never quote the server, the URL or httpx, any of which may hold the key."""

    def __init__(self, settings: VlmSettings) -> None:
        self._settings = settings
        self._extras: dict[str, Any] = EXTRAS

    def ask(self, image: Image, questions: Sequence[str]) -> Answer:
        jpeg = io.BytesIO()
        as_pil(image, MAX_SIDE_PX).save(jpeg, "JPEG", quality=90)
        picture = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
        caption = caption_from(_said(self._chat(picture, DESCRIBE)), self._settings.model)
        log_odds = tuple(_log_odds(self._chat(picture, yes_or_no(question))) for question in questions)
        return Answer(log_odds=log_odds, caption=caption)

    def _chat(self, picture: str, text: str) -> _Choice:
        # The picture comes first, so that a server with a prompt cache reads it once for all the requests.
        content = [{"type": "image_url", "image_url": {"url": picture}}, {"type": "text", "text": text}]
        request = {
            "model": self._settings.model,
            "messages": [{"role": "user", "content": content}],
            "max_tokens": MAX_TOKENS,
            "temperature": 0,
        }
        response = self._post(request | self._extras)
        if self._extras and response.status_code in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
            response = self._post(request)
            if response.is_success:
                self._extras = {}
        if not response.is_success:
            raise self._failure(f"answered with HTTP status {response.status_code}")
        try:
            choice = _Reply.model_validate_json(response.content).choices[0]
        except ValidationError:
            raise self._failure("sent something that is not a chat completion") from None
        if not _said(choice):
            raise self._failure("sent an empty reply, or only its thinking")
        return choice

    def _post(self, request: dict[str, Any]) -> httpx.Response:
        key = self._settings.api_key
        headers = {"Authorization": f"Bearer {key.get_secret_value().strip()}"} if key else {}
        try:
            url = httpx.URL(str(self._settings.url))
            url = url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")
            return httpx.post(url, json=request, headers=headers, timeout=self._settings.timeout_s)
        except httpx.TimeoutException:
            raise self._failure(f"did not answer within {self._settings.timeout_s:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise self._failure(f"can't be reached ({type(error).__name__})") from None

    def _failure(self, what: str) -> ModelError:
        return ModelError(f"The VLM server at models.vlm.url, asked for {self._settings.model}, {what}.")


def _said(choice: _Choice) -> str:
    return without_thinking(choice.message.content or "")


def _first_word(text: str) -> str:
    word = re.search(r"[a-z]+", text.lower())
    return word[0] if word else ""


def _log_odds(choice: _Choice) -> float | None:
    word = _first_word(_said(choice))
    tokens = (choice.logprobs and choice.logprobs.content) or []
    first = next((token for token in tokens if _first_word(token.token)), None)
    # Where the tokens begin with something else, they are the model's thinking and not its answer.
    if (
        word not in SPOKEN_LOG_ODDS
        or not first
        or _first_word(first.token) != word
        or len(first.top_logprobs or []) < 2
    ):
        return SPOKEN_LOG_ODDS.get(word)
    candidates = first.top_logprobs or []
    unlisted = min(candidate.logprob for candidate in candidates)  # a word that is not listed is at most this likely
    yes, no = (
        np.logaddexp.reduce([each.logprob for each in candidates if _first_word(each.token) == side] or [unlisted])
        for side in ("yes", "no")
    )
    return float(yes - no)
