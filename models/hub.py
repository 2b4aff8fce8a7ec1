"""Finds a model's files: in a folder, in the Hugging Face cache, or, failing those, on the hub."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import structlog
from huggingface_hub import model_info, snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError, RepositoryNotFoundError
from tqdm import tqdm
lazy from transformers.utils import logging

from domain.errors import ModelError

log = structlog.get_logger()

REACH_TIMEOUT_S = 10
_download = partial(
    snapshot_download,
    allow_patterns=["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"],
    ignore_patterns=["onnx/*", "openvino/*"],
)
_loading = threading.RLock()
# tqdm's own lock is a named semaphore. That starts a tracker process, which warns of a leak when a worker stops.
tqdm.set_lock(threading.RLock())


def local_folder(name: str) -> Path | None:
    """The folder that is named, or a complete copy in the cache."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    with suppress(LocalEntryNotFoundError, HFValidationError):
        folder = Path(_download(name, local_files_only=True))
        if any(folder.glob("*.safetensors")):
            return folder
    return None


def model_folder(name: str) -> Path:
    """What is on this machine is used as it is, without touching the network."""
    try:
        if folder := local_folder(name):
            return folder
        model_info(name, timeout=REACH_TIMEOUT_S)  # a download would retry a dead network for minutes
        log.info("Downloading a model, once.", model=name)
        return Path(_download(name))
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise ModelError(f"The model {name} is neither a folder nor a hub model that you have access to.") from error
    except Exception as error:
        raise ModelError(
            f"The model {name} is not on this machine and can't be downloaded ({first_line(error)}). "
            "Connect once, or copy the model's folder here and name that folder in the settings."
        ) from error


def fingerprint(name: str) -> str:
    """The same on every machine for the same weights. It samples them: hashing gigabytes would slow every start."""
    digest = hashlib.sha256()
    for path in sorted(model_folder(name).glob("*.safetensors")):
        with path.open("rb") as file:
            for offset in range(0, size := path.stat().st_size, size // 64 + 1):
                file.seek(offset)
                digest.update(file.read(4096))
    return digest.hexdigest()[:16]


@contextmanager
def loading(name: str) -> Iterator[str]:
    """Gives the folder to load `name` from with transformers, and turns whatever goes wrong into a ModelError."""
    folder = model_folder(name)
    # transformers patches torch's globals while it builds a model, so two loads must not overlap.
    with _loading, blamed_on(name, "can't be loaded"):
        logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
        yield str(folder)


@contextmanager
def blamed_on(name: str, what: str = "failed") -> Iterator[None]:
    """The libraries raise errors of every kind; callers handle one."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"The model {name} {what}: {first_line(error)}") from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
