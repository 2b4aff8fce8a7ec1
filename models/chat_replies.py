"""What an OpenAI-compatible server sends back, and what the model said in it."""

import re

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter

from models.vlm import without_thinking

SPOKEN_LOG_ODDS = {"yes": 3.0, "no": -3.0}
"""What a bare word is worth, from a server that gives no probabilities."""
_WRAPPED = TypeAdapter(dict[str, str | bool])


class _Candidate(BaseModel):
    token: str
    logprob: float = Field(allow_inf_nan=False)


class _Token(_Candidate):
    top_logprobs: list[_Candidate] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Message(BaseModel):
    content: str | None = None


class Choice(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None


class Reply(BaseModel):
    choices: list[Choice] = Field(min_length=1)


def said(choice: Choice) -> str:
    """Without its thinking, and out of the JSON that some models wrap it in. Empty if that leaves nothing sure."""
    text = without_thinking(choice.message.content or "")
    if "{" not in text:
        return text.strip("`").removeprefix("json").strip()
    try:
        (value,) = _WRAPPED.validate_json(text[text.index("{") : text.rfind("}") + 1]).values()
    except ValueError:
        return ""
    return {"true": "yes", "false": "no"}.get(str(value).lower(), str(value))


def _first_word(text: str) -> str:
    word = re.search(r"[a-z]+", text.lower())
    return word[0] if word else ""


def log_odds_of(choice: Choice) -> float | None:
    word = _first_word(said(choice))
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
