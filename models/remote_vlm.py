"""A VLM behind an OpenAI-compatible URL: Ollama, llama.cpp, vLLM or a hosted service."""

import asyncio
import base64
import io
import time
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

import httpx
import structlog
from pydantic import ValidationError

from configs.models import VlmSettings
from domain.boxes import Image
from domain.errors import ModelError, ServerBusyError
from models.chat_replies import Choice, Reply, log_odds_of, said
from models.pictures import as_pil
from models.vlm import DESCRIBE, MAX_SIDE_PX, Answer, caption_from, yes_or_no

log = structlog.get_logger()

MAX_TOKENS = 80
THINKING_TOKENS = 2048
EXTRAS = {
    "logprobs": True,
    "top_logprobs": 5,
    "reasoning_effort": "none",
    "chat_template_kwargs": {"enable_thinking": False},
}
"""Wanted, but some servers refuse a request that has them. They are given up from the last."""
COLD_FACTOR = 5
"""A server loads its model at the first request, and starts over if that is given up."""
WARM_S = 240
BUSY_WAITS_S = 0.5, 1.5
REST_S = 15.0
MAX_REST_S = 900.0


class RemoteVlm:
    """Its errors never quote the server, the URL or httpx, any of which may hold the key."""

    def __init__(self, settings: VlmSettings) -> None:
        self._settings = settings
        self._extras: dict[str, Any] = EXTRAS
        self._tokens = MAX_TOKENS
        self._warm_until_s = 0.0

    def ask(self, image: Image, questions: Sequence[str]) -> Answer:
        jpeg = io.BytesIO()
        as_pil(image, MAX_SIDE_PX).save(jpeg, "JPEG", quality=90)
        picture = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
        allowed_s = self._settings.timeout_s * (1 if time.monotonic() < self._warm_until_s else COLD_FACTOR)
        try:
            # httpx times each read, so only cancelling ends an answer that trickles in.
            answer = asyncio.run(asyncio.wait_for(self._ask(picture, questions), allowed_s))
        except TimeoutError:
            raise ServerBusyError(self._blame(f"did not answer within {allowed_s:g} s"), REST_S) from None
        self._warm_until_s = time.monotonic() + WARM_S
        return answer

    async def _ask(self, picture: str, questions: Sequence[str]) -> Answer:
        async with httpx.AsyncClient(timeout=None) as client:
            caption = caption_from(said(await self._chat(client, picture, DESCRIBE)), self._settings.model)
            log_odds = [log_odds_of(await self._chat(client, picture, yes_or_no(it))) for it in questions]
        return Answer(log_odds=tuple(log_odds), caption=caption)

    async def _chat(self, client: httpx.AsyncClient, picture: str, text: str) -> Choice:
        # The picture comes first, so that a server with a prompt cache reads it once for all the requests.
        content = [{"type": "image_url", "image_url": {"url": picture}}, {"type": "text", "text": text}]
        request = {"model": self._settings.model, "messages": [{"role": "user", "content": content}], "temperature": 0}
        for tokens in dict.fromkeys((self._tokens, THINKING_TOKENS)):
            response = await self._accepted(client, request | {"max_tokens": tokens})
            try:
                choice = Reply.model_validate_json(response.content).choices[0]
            except ValidationError:
                raise ModelError(self._blame("sent something that is not a chat completion")) from None
            if said(choice):
                self._tokens = tokens
                return choice
        raise ModelError(self._blame("sent an empty or broken reply, or only its thinking"))

    async def _accepted(self, client: httpx.AsyncClient, request: dict[str, Any]) -> httpx.Response:
        """With as many of the extras as the server takes."""
        for count in [count for count in (4, 3, 2, 0) if count <= len(self._extras)]:
            extras = dict(list(EXTRAS.items())[:count])
            response = await self._patiently(client, request | extras)
            if response.status_code not in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
                break
        if not response.is_success:
            raise ModelError(self._blame(f"answered with HTTP status {response.status_code}"))
        if extras != self._extras:
            log.info("The VLM server is asked more simply from now on.", without=sorted({*EXTRAS} - {*extras}))
            self._extras = extras
        return response

    async def _patiently(self, client: httpx.AsyncClient, request: dict[str, Any]) -> httpx.Response:
        for wait_s in (*BUSY_WAITS_S, None):
            response = await self._post(client, request)
            if response.status_code not in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
                return response
            stated = response.headers.get("Retry-After", "")
            stated_s = min(float(stated), MAX_REST_S) if stated.isascii() and stated.isdigit() else 0
            if wait_s is None or stated_s > max(BUSY_WAITS_S):
                break
            await asyncio.sleep(max(wait_s, stated_s))
        raise ServerBusyError(self._blame("is busy, or its quota is spent"), stated_s or REST_S)

    async def _post(self, client: httpx.AsyncClient, request: dict[str, Any]) -> httpx.Response:
        key = self._settings.api_key
        headers = {"Authorization": f"Bearer {key.get_secret_value().strip()}"} if key else {}
        try:
            url = httpx.URL(str(self._settings.url))
            url = url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")
            return await client.post(url, json=request, headers=headers)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ServerBusyError(self._blame(f"can't be reached ({type(error).__name__})"), REST_S) from None

    def _blame(self, what: str) -> str:
        return f"The VLM server at models.vlm.url, asked for {self._settings.model}, {what}."
