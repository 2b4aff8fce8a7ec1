import numpy as np
import pytest

from domain.assessment import Embedding
from domain.feedback import Correction
from prototypes.banks import load_banks
from prototypes.feedback import MAX_SHIFT, Feedback

BANKS = load_banks()
BALLOONS, ELSEWHERE = np.eye(2, dtype=np.float32)


def moved(marks, picture=BALLOONS, camera="gate", space="one"):
    embedding = Embedding(space="one", vector=BALLOONS.astype(np.float16).tobytes())
    corrections = [Correction(id="", camera="gate", label=it, is_there=False, embedding=embedding) for it in marks]
    likeness = Feedback(corrections, BANKS).moved(dict.fromkeys(BANKS, 0), picture, space, camera)
    return {label: shift for label, shift in likeness.items() if shift}


def test_marks_move_a_class_by_a_bounded_amount_for_that_scene_on_that_camera():
    assert -MAX_SHIFT < moved(["fire"])["fire"] < 0
    assert moved(["fire"] * 500) == pytest.approx(dict.fromkeys(("fire", "arson", "explosion"), -MAX_SHIFT))
    assert moved(["fire"], ELSEWHERE) == moved(["fire"], camera="yard") == moved(["fire"], space="two") == {}


def test_no_number_of_false_marks_touches_people():
    assert moved(["person_detected", "unknown"] * 500) == {}
