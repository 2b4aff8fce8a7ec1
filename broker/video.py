"""Video in transit: chunks with a time to live, which overlapping tasks share."""

from broker.codec import decode, encode
from broker.connection import PREFIX, Broker
from domain.errors import VideoError
from domain.video import Chunk, Clip, ClipRef, Piece

VIDEO_TTL_S = 120


def put_clip(broker: Broker, clip: Clip, ttl_s: int = VIDEO_TTL_S) -> ClipRef:
    pipeline = broker.video.pipeline(transaction=False)
    for piece in clip.pieces:
        pipeline.expire(_key(piece.id), ttl_s, gt=True).exists(_key(piece.id))
    for piece, is_there in zip(clip.pieces, pipeline.execute()[1::2], strict=True):
        if not is_there:
            pipeline.set(_key(piece.id), encode(piece.chunk), ex=ttl_s)
    pipeline.execute()
    return ClipRef(chunks=tuple((piece.id, piece.offset_s) for piece in clip.pieces), span=clip.span)


def get_clip(broker: Broker, ref: ClipRef) -> Clip:
    stored = broker.video.mget([_key(chunk_id) for chunk_id, _ in ref.chunks]) if ref.chunks else []
    if None in stored:
        raise VideoError("the video had expired before it could be read")
    pairs = zip(ref.chunks, stored, strict=True)
    return Clip(tuple(Piece(name, decode(Chunk, data), offset_s) for (name, offset_s), data in pairs), ref.span)


def _key(chunk_id: str) -> str:
    return f"{PREFIX}video:{chunk_id}"
