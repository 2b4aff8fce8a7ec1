"""A camera's newest picture, decoding only what has not been decoded yet."""

import threading

from cameras.decoding import Decoder
from cameras.picture import Picture
from cameras.ring import Ring
from domain.video import Packet


class Latest:
    def __init__(self, ring: Ring) -> None:
        self._ring = ring
        self._lock = threading.Lock()
        self._decoder: Decoder | None = None
        self._keyframe: Packet | None = None
        self._decoded = 0
        self._picture: Picture | None = None

    def picture(self) -> Picture | None:
        with self._lock:
            piece = self._ring.newest()
            if piece is None:
                return None
            packets = piece.chunk.packets
            if self._decoder is None or packets[0] is not self._keyframe:
                # The rest of the GOP before is never decoded.
                if self._decoder is None or self._decoder.format is not piece.chunk.format:
                    self._decoder = Decoder(piece.chunk.format, skips_unneeded=True)
                self._decoder.drain()
                self._keyframe, self._decoded, self._picture = packets[0], 0, None
            self._decoder.offset_s = piece.offset_s
            for packet in packets[self._decoded :]:
                if pictures := self._decoder.decode(packet):
                    self._picture = pictures[-1]
            self._decoded = len(packets)
            if self._picture is None:
                # B-frames make a decoder hold its first pictures back. A second one can be made to give them up.
                held_back = list(Decoder(piece.chunk.format, piece.offset_s).decode_all(packets))
                return held_back[-1] if held_back else None
            return self._picture
