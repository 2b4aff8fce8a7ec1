import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


def eventually(probe, within_s=15):
    """What `probe` returns, once that is true."""
    deadline_s = time.monotonic() + within_s
    while not (result := probe()):
        assert time.monotonic() < deadline_s, f"it did not happen within {within_s} s"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Processes:
    """Starts programs in one folder, logs them there, and ends them all."""

    def __init__(self, folder, is_quiet=False):
        self._is_quiet = is_quiet
        self.folder = folder
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self._started):
            # `up` gives its children groups of their own, and its Redis would go on writing to the folder.
            children = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            process.wait()
            if not self._is_quiet or "Traceback" in self.log(process):
                print(process.args, self.log(process)[-3000:], sep="\n")

    def start(self, *command):
        log = self.folder / f"{len(self._started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                command, cwd=self.folder, env=self._env(), stdout=file, stderr=file, process_group=0
            )
        process.log = log
        self._started.append(process)
        return process

    def agent(self, role, *options):
        return self.start("python", "-m", role if role == "dashboard" else f"agents.{role}", *options)

    def run(self, *command):
        return subprocess.run(command, cwd=self.folder, env=self._env(), capture_output=True, text=True)

    def log(self, process):
        return process.log.read_text(errors="replace")

    def _env(self):
        return os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
