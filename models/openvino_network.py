"""Runs a detector on a CPU, from an export that is made once. Imports neither torch nor ultralytics."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import openvino as ov
import structlog
from numpy.typing import NDArray

from domain.boxes import Image
from models.cache import content_hash, made_once

log = structlog.get_logger()

EXPORT_VERSION = 3
"""Raise it when the exported network's input or output changes."""
NETWORK_FILE = "network.xml"
NAMES_FILE = "names.json"
MAX_CALLS_AT_ONCE = 4


class OpenVinoNetwork:
    def __init__(self, source: Path, precision: str | None = None) -> None:
        """`precision` is `f32` or `bf16`; left out, it is the quickest that the CPU has."""
        files = [source] if source.is_file() else [source / "config.json", *source.glob("*.safetensors")]
        folder = made_once(f"exports/{content_hash(files)}-{EXPORT_VERSION}", lambda draft: _export(source, draft))
        self.names: list[str] = json.loads((folder / NAMES_FILE).read_text())
        # One thread a call: other processes share the cores, and a second thread is far from twice as quick.
        streams = min(os.cpu_count() or 1, MAX_CALLS_AT_ONCE)
        options = {"NUM_STREAMS": str(streams), "INFERENCE_NUM_THREADS": streams, "ENABLE_CPU_PINNING": False}
        if precision:
            options["INFERENCE_PRECISION_HINT"] = precision
        self._compiled = ov.Core().compile_model(folder / NETWORK_FILE, "CPU", options)
        self._per_thread = threading.local()

    def __call__(self, image: Image) -> NDArray[np.float32]:
        if not hasattr(self._per_thread, "request"):
            self._per_thread.request = self._compiled.create_infer_request()
        return self._per_thread.request.infer(image[None], share_inputs=True)[0][0]


def _export(source: Path, folder: Path) -> None:
    log.info("Preparing the detector for this machine, once.")
    command = [sys.executable, "-P", "-m", "models.export", str(source.absolute()), str(folder)]
    done = subprocess.run(command, cwd=folder.parent, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2] or f"its export ended with status {done.returncode}")
