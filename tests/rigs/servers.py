import base64
import hashlib
import json
import shutil
import socket
import threading
from contextlib import suppress

import pytest

from tests.rigs.processes import eventually, free_port, is_open


def start_redis(processes, port=None, durable=False):
    port = port or free_port()
    options = ["--save", "", *["--appendonly", "yes", "--appendfsync", "always"] * durable]
    processes.redis = processes.start("redis-server", "--bind", "127.0.0.1", "--port", str(port), *options)
    eventually(lambda: is_open(port))
    return f"redis://127.0.0.1:{port}/0"


class RtspServer:
    """mediamtx. Paths that start with `locked` need the login."""

    USER, PASSWORD = "admin", "p@ss#1/%41?"

    def __init__(self, processes):
        if not shutil.which("mediamtx"):
            pytest.skip("needs mediamtx")
        self.port = free_port()
        self._processes = processes
        hashed = "sha256:" + base64.b64encode(hashlib.sha256(self.PASSWORD.encode()).digest()).decode()
        anyone = [{"action": "publish"}, {"action": "read", "path": "~^[^l]"}]
        settings = dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False) | {
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspTransports": ["tcp"],
            "authInternalUsers": [
                {"user": "any", "permissions": anyone},
                {"user": self.USER, "pass": hashed, "permissions": [{"action": "read"}]},
            ],
            "paths": {"all_others": {}},
        }
        (processes.folder / "mediamtx.yml").write_text(json.dumps(settings))
        self.server = processes.start("mediamtx", "mediamtx.yml")
        eventually(lambda: is_open(self.port))

    def serve(self, file, path="gate"):
        url = f"rtsp://127.0.0.1:{self.port}/{path}"
        before = self._publishers()
        self.publisher = self._processes.start(
            *("ffmpeg", "-nostdin", "-v", "error", "-re", "-stream_loop", "-1", "-i", file),
            *("-an", "-c", "copy", "-f", "rtsp", "-rtsp_transport", "tcp", url),
        )
        eventually(lambda: self._publishers() > before)
        return url

    def _publishers(self):
        return self._processes.log(self.server).count("is publishing to path")


class Relay:
    """Forwards TCP to a port, counts its clients, and can fall silent. With no port it accepts and says nothing."""

    def __init__(self, to_port=None):
        self.connections = 0
        self.is_silent = False
        self._to_port = to_port
        self._sockets = [socket.create_server(("127.0.0.1", 0))]
        self.port = self._sockets[0].getsockname()[1]
        threading.Thread(target=self._accept, args=self._sockets[:1], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up(keep=0)

    def hang_up(self, keep=1):
        """On its clients. It goes on listening."""
        closing, self._sockets = self._sockets[keep:], self._sockets[:keep]
        for each in closing:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                client, _ = listener.accept()
                self.connections += 1
                self._sockets.append(client)
                if self._to_port:
                    self._sockets.append(server := socket.create_connection(("127.0.0.1", self._to_port)))
                    for ends in ((client, server), (server, client)):
                        threading.Thread(target=self._forward, args=ends, daemon=True).start()

    def _forward(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if not self.is_silent:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)
