import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import cv2
import pytest

NO_NETWORK = """
import socket, sys
attempts = []
def refuse(*args, **kwargs):
    attempts.append(args)
    raise OSError("Network is unreachable")
socket.socket.connect = socket.getaddrinfo = socket.create_connection = refuse
"""


@pytest.fixture(scope="session")
def street():
    """A photograph of a bus, with three people in plain view."""
    return cv2.imread(str(Path(find_spec("ultralytics").origin).parent / "assets" / "bus.jpg"))


@pytest.fixture
def offline(tmp_path):
    """Runs Python in an empty folder, with every outbound connection failing and counted in `attempts`."""

    def run(code, fresh_home=False, **environment):
        inherited = dict(os.environ)
        if fresh_home:
            kept = {key: value for key, value in inherited.items() if not key.startswith(("HF_", "XDG_", "YOLO_"))}
            inherited = kept | {"HOME": str(tmp_path / "home")}
        cwd = tmp_path / "cwd"
        cwd.mkdir(exist_ok=True)
        command = [sys.executable, "-c", NO_NETWORK + code]
        done = subprocess.run(command, cwd=cwd, env=inherited | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert not list(cwd.iterdir())
        return done

    return run
