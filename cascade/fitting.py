"""Fits an autoencoder in a process of its own, at the lowest priority, where it can't hold up a verdict."""

import os
import subprocess
import sys
import time

from pydantic import ConfigDict, SkipValidation

from broker.codec import decode, encode
from cascade.reconstruction import Fitted, fit
from domain.boxes import Image
from domain.errors import ModelError
from domain.value import Message

STEPS = 600


class _Lesson(Message):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    pictures: SkipValidation[list[Image]]
    start: Fitted | None


class _Outcome(Message):
    fitted: Fitted
    cpu_s: float


def fit_apart(pictures: list[Image], start: Fitted | None) -> tuple[Fitted, float]:
    """With the CPU seconds that it took."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=encode(_Lesson(pictures=pictures, start=start)),
        capture_output=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    if done.returncode:
        raise ModelError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "The fit was ended.")
    outcome = decode(_Outcome, done.stdout)
    return outcome.fitted, outcome.cpu_s


if __name__ == "__main__":
    os.nice(19)
    lesson = decode(_Lesson, sys.stdin.buffer.read())
    fitted = fit(lesson.pictures, STEPS, lesson.start)
    sys.stdout.buffer.write(encode(_Outcome(fitted=fitted, cpu_s=time.process_time())))
