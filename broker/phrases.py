"""The dashboard has a worker embed the words of a search, and so needs no model of its own."""

import uuid
from collections.abc import Callable

from broker.codec import decode, encode
from broker.connection import PREFIX, Broker
from domain.assessment import Embedding

_ASKED = f"{PREFIX}phrases"
WAIT_S = 3


def embedding_of(broker: Broker, phrase: str) -> Embedding | None:
    reply = f"{_ASKED}:{uuid.uuid4().hex}"
    broker.video.pipeline().rpush(_ASKED, f"{reply} {phrase}").expire(_ASKED, WAIT_S).execute()
    answer = broker.video.blpop([reply], WAIT_S)
    return decode(Embedding, answer[1]) if answer else None


def answer_one(broker: Broker, embed: Callable[[str], Embedding]) -> None:
    if asked := broker.video.blpop([_ASKED], WAIT_S):
        reply, _, phrase = asked[1].decode().partition(" ")
        broker.video.pipeline().rpush(reply, encode(embed(phrase))).expire(reply, WAIT_S).execute()
