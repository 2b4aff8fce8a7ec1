import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from cascade.stages import Stages
from domain.boxes import Box, Detection
from domain.rules import Area
from scanning.playback import Playback
from tests.rigs.film import LAKESIDE, Played, film, stub, with_figure

LEFT = ((0, 0), (0.4, 0), (0.4, 1), (0, 1))


@pytest.mark.parametrize("is_blind", [False, True])
def test_somebody_who_has_stood_still_for_ten_minutes_is_not_dismissed(stages, is_blind):
    standing = with_figure(LAKESIDE, 0.3, 110)
    pictures = film(lambda time_s: standing if time_s > 20 else LAKESIDE, 630, rate_hz=1)
    played = Played(stub() if is_blind else stages, pictures, [12, 625], loiter_s=180)
    assert played.outcomes == ["normal", "cant_tell" if is_blind else "found"]
    assert played.labels == ({"unknown"} if is_blind else {"person_detected", "loitering"})
    assert is_blind or min(it.span.end_s for it in played.watched if it.assessment.label == "loitering") > 195


@pytest.mark.parametrize("is_blind", [False, True])
@pytest.mark.parametrize("start_s", [10.05, 10.6, 13.2])
def test_a_crossing_of_a_second_and_a_half_is_seen(stages, is_blind, start_s):
    def crossing(time_s):
        return with_figure(LAKESIDE, (time_s - start_s) / 1.5) if 0 <= time_s - start_s < 1.5 else LAKESIDE

    played = Played(stub() if is_blind else stages, film(crossing, 20, rate_hz=10), [12])
    assert played.outcomes == ["cant_tell" if is_blind else "found"]
    assert played.labels == {"unknown" if is_blind else "person_detected"}


def test_a_quiet_hour_makes_no_incident_and_asks_no_model(stages, staged):
    def looping():
        pictures = list(Playback(staged["yard"]).pictures())[::10]
        for second in range(3600):
            picture = pictures[second % len(pictures)]
            picture.time_s = second
            yield picture

    never = SimpleNamespace(assess=lambda *_: pytest.fail("Stage III was asked"))
    played = Played(Stages(stages.fast, never), looping(), [3590])
    assert (played.watched, played.faults, played.outcomes) == ([], [], ["normal"])


def test_a_parked_car_alerts_once_and_a_person_beside_it_still_does():
    """F15."""
    place, clock = Box(0.5, 0.3, 0.8, 0.55), SimpleNamespace(now_s=0)
    parked = cv2.rectangle(LAKESIDE.copy(), (320, 108), (512, 198), (30, 30, 160), -1)

    def scene(time_s):
        clock.now_s = time_s
        image = parked if time_s > 10 else LAKESIDE
        if 200 < time_s < 204:  # headlights
            image = cv2.circle(image.copy(), (round(320 + 50 * (time_s - 200)), 150), 60, (255, 255, 255), -1)
        return with_figure(image, 0.2) if time_s > 290 else image

    def detect(image):
        car = [Detection(name="car", confidence=0.9, box=place)] * (clock.now_s > 10 and clock.now_s % 60 < 55)
        man = [Detection(name="person", confidence=0.9, box=Box(0.17, 0.25, 0.3, 0.75))] * (clock.now_s > 290)
        return car + man if image.shape == LAKESIDE.shape else []

    watched = Played(stub(detect), film(scene, 300, rate_hz=2)).watched
    arrivals_s = [it.span.end_s for it in watched if it.assessment.label == "vehicle_detected"]
    assert 10 < min(arrivals_s) <= max(arrivals_s) < 25
    assert watched[-1].assessment.label == "person_detected"


def test_an_insect_that_passes_for_a_person_in_one_picture_is_no_person():
    """F16."""

    def scene(time_s):
        is_there = time_s > 5 and round(time_s * 4) % 16 == 0
        return cv2.circle(LAKESIDE.copy(), (200, 280), 14, (255, 255, 255), -1) if is_there else LAKESIDE

    def detect(image):
        is_lit = (image[image.shape[0] // 3 :].min(axis=2) > 245).sum() > 400
        return [Detection(name="person", confidence=0.8, box=Box(0.3, 0.3, 0.7, 0.8))] * bool(is_lit)

    assert "person_detected" not in Played(stub(detect), film(scene, 40, rate_hz=4)).labels


def sweep(time_s):
    columns = np.arange(640)[None, :, None]
    return 1 + 0.2 * math.sin(time_s) + 0.25 * np.exp(-(((columns - 80 * (time_s % 8)) / 120) ** 2))


def test_light_alone_raises_nothing(stages):
    """F17."""
    played = Played(stages, film(lambda time_s: LAKESIDE * 0.6 * (sweep(time_s) if time_s > 6 else 1), 30), [20])
    assert (played.watched, played.faults, played.outcomes) == ([], [], ["normal"])


@pytest.mark.parametrize(
    "filters",
    [
        "hue=s=0:b=2:enable='gt(t,5)'",
        "drawtext=text='%{pts\\:hms}':fontcolor=white",
        "scale=1280:720,drawtext=text='%{pts\\:hms}':x=20:y=h-40",
    ],
    ids=["F14", "F18", "F18, small"],
)
def test_a_switch_to_night_and_a_burnt_in_clock_raise_nothing(stages, staged, ffmpeg, filters):
    path = ffmpeg(staged["yard"], "a.mp4", "-vf", filters, "-preset", "ultrafast")
    played = Played(stages, Playback(path).pictures(), [16])
    assert (played.watched, played.faults, played.outcomes) == ([], [], ["normal"])


def test_a_clock_whose_strokes_are_wide_and_soft_is_no_change(stages, shared, ffmpeg):
    hall = shared / "footage/fixed_camera/frigate_hall_1.mp4"
    path = ffmpeg(hall, "a.mp4", "-ss", "20", "-t", "20", "-vf", "scale=640:360:flags=area", "-preset", "ultrafast")
    assert Played(stages, Playback(path).pictures(), [16]).outcomes == ["normal"]


@pytest.mark.parametrize(
    ("area", "across", "counts"),
    [(Area(zones=(LEFT,)), 0.2, True), (Area(zones=(LEFT,)), 0.8, False), (Area(masks=(LEFT,)), 0.2, False)],
)
def test_only_what_is_in_the_zones_and_under_no_mask_counts(stages, area, across, counts):
    def scene(time_s):
        return with_figure(LAKESIDE, across + 0.02 * math.sin(time_s)) if time_s > 6 else LAKESIDE

    played = Played(stages, film(scene, 16), [12], area=area)
    assert (played.labels, played.outcomes) == (({"person_detected"}, ["found"]) if counts else (set(), ["normal"]))


def test_a_squeezed_stream_is_stretched_back(staged, ffmpeg):
    """F19."""
    squeezed = ffmpeg(staged["gate"], "a.mp4", "-t", "1", "-vf", "scale=320:360,setsar=1")
    picture, original = (next(Playback(path, aspect=16 / 9).pictures()) for path in (squeezed, staged["gate"]))
    assert picture.size == (640, 360)
    assert np.abs(picture.grey.astype(int) - original.grey).mean() < 6


@pytest.mark.parametrize(("policy", "outcome"), [("balanced", "found"), ("fewer_false_alarms", "cant_tell")])
def test_a_wary_policy_confirms_less_and_dismisses_no_more(policy, outcome):
    def detect(image):
        return [Detection(name="person", confidence=0.4, box=Box(0.3, 0.3, 0.7, 0.8))] * (image.shape != LAKESIDE.shape)

    pictures = film(lambda time_s: with_figure(LAKESIDE, time_s / 30, 60) if time_s > 6 else LAKESIDE, 16)
    assert Played(stub(detect), pictures, [12], policy=policy).outcomes == [outcome]


def test_a_view_that_never_holds_still_gets_a_background_in_the_end():
    def scene(time_s):
        return cv2.circle(LAKESIDE.copy(), (round(100 + 8 * math.sin(3 * time_s)), 280), 20, (0, 0, 0), -1)

    scenes = [Played(stub(), film(scene, it, rate_hz=4)).replay.watcher.state.background.scenes for it in (30, 100)]
    assert list(map(len, scenes)) == [0, 1]
