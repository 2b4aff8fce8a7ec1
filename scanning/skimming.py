"""Decodes a recording in full where something stirs, and elsewhere only as far as the live watch would look."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from cameras.decoding import Decoder
from cameras.lookout import Lookout
from cameras.looks import MAX_GAP_S, MIN_GAP_S, looks_within
from cameras.picture import Picture
from domain.rules import Area
from domain.video import Packet

MAX_STRETCH_S = 5.0
CALM_S = 4.0
AHEAD = 3


@dataclass
class _Stretch:
    """From one keyframe to a later one, if the stream has them that often."""

    packets: list[Packet]
    looks: Future[list[Picture]] | None = None


class Skimmer:
    def __init__(self, new_decoder: Callable[[], Decoder]) -> None:
        self._new_decoder = new_decoder
        self._lookout = Lookout(Area())
        self._looked_s = self._stirred_s = 0.0

    def pictures(self, packets: Iterable[Packet], decoder: Decoder) -> Iterator[Picture]:
        stretches = _stretches(packets)
        ahead = deque(itertools.islice(stretches, AHEAD))
        with ThreadPoolExecutor(AHEAD) as pool:
            while ahead:
                if looks := self._if_quiet(ahead, pool):
                    yield from decoder.drain()
                    yield from looks
                else:
                    for picture in itertools.chain.from_iterable(map(decoder.decode, ahead[0].packets)):
                        if picture.time_s - self._looked_s >= MAX_GAP_S / 2:
                            self._stirs(picture)
                        yield picture
                ahead.popleft()
                ahead.extend(itertools.islice(stretches, 1))
        yield from decoder.drain()

    def _if_quiet(self, ahead: deque[_Stretch], pool: ThreadPoolExecutor) -> list[Picture]:
        """The first stretch's looks, if neither they nor the next one's first show any change."""
        if self._looked_s - self._stirred_s < CALM_S:
            return []
        for stretch in ahead:
            stretch.looks = stretch.looks or pool.submit(self._looks_of, stretch.packets)
        own, following, *_ = [it.looks.result() for it in itertools.islice(ahead, 2) if it.looks] + [[]]
        unseen = (it for it in (*own, *following[:1]) if it.time_s > self._looked_s)
        return own if own and following and not any(map(self._stirs, unseen)) else []

    def _stirs(self, picture: Picture) -> bool:
        self._looked_s = picture.time_s
        if has_stirred := self._lookout.look(picture):
            self._stirred_s = picture.time_s
        return has_stirred

    def _looks_of(self, packets: list[Packet]) -> list[Picture]:
        if not packets[0].is_keyframe:
            return []
        decoder, first_s = self._new_decoder(), packets[0].time_s
        length_s = (max(it.time_s for it in packets) - first_s) * len(packets) / max(len(packets) - 1, 1)
        wanted_s = [first_s + it for it in looks_within(length_s)]
        looks: list[Picture] = []
        needed = next((index for index, it in enumerate(packets) if it.time_s >= wanted_s[-1]), len(packets))
        for picture in decoder.decode_all(packets[: needed + 1]):
            if len(looks) < len(wanted_s) and picture.time_s - decoder.offset_s >= wanted_s[len(looks)] - 1e-3:
                looks.append(picture)
                picture.grey  # noqa: B018, to have it made on this thread
        return looks if len(looks) == len(wanted_s) and not decoder.damaged else []


def _stretches(packets: Iterable[Packet]) -> Iterator[_Stretch]:
    held: list[Packet] = []
    for packet in packets:
        if held and packet.time_s - held[0].time_s >= (MIN_GAP_S if packet.is_keyframe else MAX_STRETCH_S):
            yield _Stretch(held)
            held = []
        held.append(packet)
    if held:
        yield _Stretch(held)
