"""Serves the pages and the HTTP API."""

import socket

import uvicorn

from agents.process import Process, options, run
from dashboard.app import make_app
from domain.errors import SettingsError
from domain.presence import Role


def serve(process: Process) -> None:
    place = process.settings.dashboard
    try:
        listener = socket.create_server(
            (place.host, place.port), family=socket.AF_INET6 if ":" in place.host else socket.AF_INET
        )
    except OSError as error:
        raise SettingsError(f"dashboard: can't listen on {place.host}:{place.port}: {error.strerror}.") from None
    # asyncio leaves Nagle's algorithm on for a socket that it did not make, which holds each answer back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    # No access log: a camera's key is in its URL.
    config = uvicorn.Config(
        make_app(process.settings, process.broker), log_level="error", access_log=False, server_header=False
    )
    server = uvicorn.Server(config)
    process.describe = lambda: {"is_ready": server.started}
    process.keep(lambda: server.run([listener]), is_awaited=False)


if __name__ == "__main__":
    run(Role.DASHBOARD, options(Role.DASHBOARD, __doc__).parse_args(), serve)
