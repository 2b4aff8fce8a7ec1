"""Things that look harmless to a careless gate. The detector is blind here, so the gate alone must hold."""

import cv2
import numpy as np
import pytest

from cameras.background import Background
from domain.boxes import Box, Detection
from domain.rules import Area
from tests.rigs.film import LAKESIDE, Played, film, stub, with_figure, with_rain

NIGHT = (LAKESIDE * 0.45).astype(np.uint8)


def outcome(scene, at_s=12, detect=lambda image: [], **rules):
    return Played(stub(detect), film(scene, at_s + 4, rate_hz=10), [at_s], **rules).outcomes[0]


def covered(share, left=0.0):
    image = LAKESIDE.copy()
    image[:, max(round(640 * left), 0) : max(round(640 * (left + share)), 0)] = 35
    return image


@pytest.mark.parametrize("at_s", [9, 13, 18])
def test_a_small_still_figure_who_appears_as_the_light_comes_on(at_s):
    lit = with_figure(LAKESIDE, 0.3, 60, shade=30)
    assert outcome(lambda time_s: lit if time_s > 8 else NIGHT, at_s) == "cant_tell"


@pytest.mark.parametrize("share", [0.35, 0.6])
def test_a_cover_over_part_of_the_lens(share):
    assert outcome(lambda time_s: covered(share) if time_s > 11 else LAKESIDE) == "cant_tell"


@pytest.mark.parametrize("length_s", [0.4, 1.0])
def test_a_body_that_sweeps_past_the_lens(length_s):
    assert outcome(lambda time_s: covered(0.9, (time_s - 12) / length_s * 1.9 - 0.9)) == "cant_tell"


def test_a_zone_that_is_too_dark_in_a_picture_that_is_not():
    image = LAKESIDE.copy()
    image[:, :200] = 3
    assert outcome(lambda time_s: image, area=Area(zones=(((0, 0), (0.3, 0), (0.3, 1), (0, 1)),))) == "cant_tell"


def test_an_animal_does_not_explain_a_change_far_larger_than_itself():
    def detect(image):
        return [Detection(name="cat", confidence=0.9, box=Box(0.3, 0.68, 0.36, 0.76))] * (image.shape == LAKESIDE.shape)

    assert outcome(lambda time_s: with_figure(LAKESIDE, 0.3) if time_s > 8 else LAKESIDE, detect=detect) == "cant_tell"


@pytest.mark.parametrize("speed_px", [10, 120])
def test_a_distant_torch_that_is_carried_through_rain(speed_px):
    def scene(time_s):
        place = round(320 + speed_px * (time_s - 12)), 290
        return with_rain(cv2.circle(NIGHT.copy(), place, 4, (255,) * 3, -1) if time_s > 8 else NIGHT, time_s)

    assert outcome(scene) == "cant_tell"


def test_but_rain_alone_and_a_flash_are_dismissed():
    assert outcome(lambda time_s: with_rain(NIGHT, time_s)) == "normal"
    assert outcome(lambda time_s: cv2.add(NIGHT, (230,) * 3) if 12 < time_s < 12.25 else NIGHT) == "normal"


@pytest.mark.parametrize(("gap_s", "outcome"), [(0.6, "normal"), (1.5, "cant_tell")])
def test_a_hole_in_the_video_that_could_hide_a_crossing_is_no_evidence(gap_s, outcome):
    pictures = (it for it in film(lambda _: LAKESIDE, 15) if not 10 < it.time_s < 10 + gap_s)
    assert Played(stub(), pictures, [10]).outcomes == [outcome]


def test_the_empty_view_never_takes_in_somebody_too_faint_to_count_as_change():
    empty, place = next(film(lambda _: LAKESIDE, 1)).grey, Box(0.4, 0.3, 0.6, 0.7)
    faint, background = cv2.add(empty, 4), Background().with_scene(empty, 0)
    for minute in range(1, 30):
        background = background.blended(faint, 60 * minute, [place], [])
    learned, part = background.scenes[0].grey, place.slices(empty.shape)
    assert (learned[part] == empty[part]).all()
    assert learned.mean() > empty.mean() + 1
