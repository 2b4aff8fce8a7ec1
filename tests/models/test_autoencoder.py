import cv2
import numpy as np
import pytest

from domain.errors import ModelError
from models.autoencoder import fit, patch_errors


@pytest.fixture(scope="module")
def pictures(street):
    view = cv2.resize(street, (128, 128), interpolation=cv2.INTER_AREA)
    return (view + np.random.default_rng(0).normal(0, 2, (8, 128, 128, 3))).clip(0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def weights(pictures):
    return fit(pictures, 300)


def test_learns_its_own_view_and_not_another(weights, pictures):
    own, other = patch_errors(weights, pictures), patch_errors(weights, pictures[:, ::-1])
    assert (own.shape, own.dtype) == ((8, 16, 16), np.float32)
    assert own.mean() < 0.01
    assert other.mean() > 3 * own.mean()


def test_the_worst_patch_is_where_something_new_stands(weights, pictures):
    changed = pictures[:1].copy()
    changed[0, 96:112, 32:40] = (255, 0, 255)
    row, column = np.unravel_index(patch_errors(weights, changed)[0].argmax(), (16, 16))
    assert (row, column) in [(12, 4), (13, 4)]


def test_goes_on_from_earlier_weights(weights, pictures):
    pictures = (pictures * np.linspace(0.4, 1, len(pictures))[:, None, None, None]).astype(np.uint8)
    resumed, fresh = fit(pictures, 10, start=fit(pictures, 300, start=weights)), fit(pictures, 10)
    assert patch_errors(resumed, pictures).mean() < patch_errors(fresh, pictures).mean() / 3


def test_a_seed_gives_the_same_weights(pictures):
    assert fit(pictures, 3, seed=1) == fit(pictures, 3, seed=1) != fit(pictures, 3, seed=2)


def test_damaged_weights_are_a_model_error(weights, pictures):
    with pytest.raises(ModelError, match="damaged"):
        patch_errors(weights[:100], pictures)
