import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from models.batching import Batcher


def test_calls_that_overlap_share_a_batch_and_each_gets_its_own_answer():
    sizes = []

    def run(stack):
        sizes.append(len(stack))
        time.sleep(0.02)
        return stack * 2

    images = [np.full((2, 2 + number % 2), number, np.uint8) for number in range(60)]
    with ThreadPoolExecutor(12) as threads:
        answers = list(threads.map(Batcher(run), images))
    assert all((answer == 2 * image).all() for answer, image in zip(answers, images, strict=True))
    assert sum(sizes) == 60 and max(sizes) > 1


def test_a_failure_reaches_the_caller_and_the_next_call_is_served():
    batcher = Batcher(lambda stack: stack / int(stack.flat[0]) + 1 // int(stack.flat[0]))
    with pytest.raises(ZeroDivisionError), np.errstate(all="ignore"):
        batcher(np.zeros(1, np.uint8))
    assert batcher(np.ones(1, np.uint8)) == 2
