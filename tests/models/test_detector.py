from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from configs.models import ModelSettings
from domain.boxes import Box
from domain.errors import ModelError
from models.detector import FALLBACK_DETECTOR, NetworkDetector, load_detector
from models.torch_network import TorchNetwork

MAN_ON_THE_LEFT = Box(0.06, 0.37, 0.30, 0.84)


@pytest.fixture(scope="module", params=["yolo", "detr", "yolo in torch, as on CUDA"])
def detector(request):
    if request.param == "detr":
        return load_detector(ModelSettings(detector=FALLBACK_DETECTOR))
    weights = request.getfixturevalue("shared") / "models" / "yolov8n.pt"
    if request.param == "yolo":
        return load_detector(ModelSettings(detector=str(weights)))
    return NetworkDetector("yolo", TorchNetwork(weights, "cpu"))


def sure(detections, name):
    return [each for each in detections if each.name == name and each.confidence > 0.5]


@pytest.mark.parametrize("side", [320, 640])
def test_finds_people_and_the_bus_where_they_are(detector, street, side):
    found = detector.detect(street, side)
    assert len(sure(found, "person")) >= 3
    assert sure(found, "bus")
    assert max(person.box.iou(MAN_ON_THE_LEFT) for person in sure(found, "person")) > 0.75


def test_boxes_a_person_in_a_narrow_crop(detector, street):
    crop = Box(0, 0.3, 0.33, 0.9)
    people = sure(detector.detect(street[crop.slices(street.shape)]), "person")
    # DETR sees a crop this narrow as five columns, and its boxes are that much coarser.
    assert max(person.box.within(crop).iou(MAN_ON_THE_LEFT) for person in people) > (0.7 if detector.slow else 0.75)


def test_sees_nobody_in_a_blank_picture(detector):
    assert not sure(detector.detect(np.full((360, 640, 3), 90, np.uint8)), "person")


@settings(max_examples=10, deadline=None, derandomize=True)
@given(rows=st.integers(1, 1080), columns=st.integers(1, 810))
def test_any_shape_gives_boxes_inside_the_picture(detector, street, rows, columns):
    for found in detector.detect(street[-rows:, :columns]):
        assert 0 <= found.box.left < found.box.right <= 1
        assert 0 <= found.box.top < found.box.bottom <= 1
        assert 0.1 <= found.confidence <= 1


def test_threads_get_their_own_answers(detector, street):
    pictures = [street, street[:, ::-1], street[300:], street[:, :400]] * 3
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(detector.detect, pictures))
    for together, alone in zip(answers, map(detector.detect, pictures), strict=True):
        assert [it.name for it in together] == [it.name for it in alone]
        # A batch sums in another order.
        assert np.allclose(*([(it.confidence, *it.box) for it in each] for each in (together, alone)), atol=1e-4)


def test_only_detr_on_a_cpu_is_slow(detector):
    assert detector.slow == (detector.name == FALLBACK_DETECTOR and not isinstance(detector._network, TorchNetwork))


def test_a_named_detector_that_is_missing_is_an_error(tmp_path):
    with pytest.raises(ModelError, match=r"gone\.pt"):
        load_detector(ModelSettings(detector=str(tmp_path / "gone.pt")))


def test_damaged_weights_are_an_error_that_names_them(tmp_path):
    (tmp_path / "broken.pt").write_text("not weights")
    with pytest.raises(ModelError, match=r"broken\.pt can't be loaded"):
        load_detector(ModelSettings(detector=str(tmp_path / "broken.pt")))
