"""Talking to a camera by ONVIF: the connection, and its streams."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import onvif

from domain.errors import SourceError

TIMEOUT_S = 15
MIN_ROWS = 270
"""Below this, distant people vanish."""


class Stream(NamedTuple):
    url: str
    width: int
    height: int


@asynccontextmanager
async def connected(address: str, username: str, password: str) -> AsyncIterator[Any]:
    """`address` is `HOST` or `HOST:PORT`. The libraries raise errors of every kind; callers handle one."""
    place = urlsplit(address if "://" in address else f"http://{address}")
    wsdl = str(Path(onvif.__file__).with_name("wsdl"))
    camera = onvif.ONVIFCamera(
        place.hostname, place.port or 80, username, password, wsdl, no_cache=True, adjust_time=True
    )
    try:
        await asyncio.wait_for(camera.update_xaddrs(), TIMEOUT_S)
        yield camera
    except Exception as error:
        is_refused = "authoriz" in f"{error} {getattr(error, 'subcodes', '')}".lower() or "401" in str(error)
        cause = (
            "it refused the user name or password"
            if is_refused
            else f"it does not answer by ONVIF ({type(error).__name__})"
        )
        raise SourceError(cause, is_refused) from None
    finally:
        await camera.close()


async def streams_of(address: str, username: str, password: str) -> list[Stream]:
    """The best first: the smallest that is large enough."""
    async with connected(address, username, password) as camera, asyncio.timeout(2 * TIMEOUT_S):
        media, streams = await camera.create_media_service(), []
        for profile in await media.GetProfiles():
            if profile.VideoEncoderConfiguration:
                size, setup = (
                    profile.VideoEncoderConfiguration.Resolution,
                    {"Stream": "RTP-Unicast", "Transport": {"Protocol": "RTSP"}},
                )
                answer = await media.GetStreamUri({"ProfileToken": profile.token, "StreamSetup": setup})
                streams.append(Stream(answer.Uri, size.Width, size.Height))
    return sorted(streams, key=lambda it: (it.height < MIN_ROWS, abs(it.height - MIN_ROWS)))
