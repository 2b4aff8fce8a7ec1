"""Faults in recordings, which go through the probes that the live monitor uses."""

import itertools
import subprocess

import cv2
import numpy as np
import pytest

from cameras.decoding import sampled
from cameras.mp4 import write_pictures
from cameras.picture import Picture
from configs.settings import Settings
from domain.rules import Rules
from scanning.playback import Playback
from scanning.scanner import Scanner
from scanning.watcher import Watcher
from tests.rigs.film import LAKESIDE, Played, film, with_figure
from tests.rigs.tampering import FAULTS, LIGHTING

SCENES = [
    "lakeside",
    "car_park",
    "frigate_hall_1",
    "intel_one-by-one-person-detection",
    "night_ir_drive_a",
    "shop_front",
]
CLOCK = "drawtext=text='%{pts\\:hms}':fontcolor=white"


@pytest.fixture(scope="module", params=SCENES)
def scene(request):
    if request.param == "lakeside":
        return LAKESIDE
    path = request.getfixturevalue("shared") / f"footage/fixed_camera/{request.param}.mp4"
    return cv2.resize(next(Playback(path).pictures()).image, (640, 360))


@pytest.fixture(scope="module")
def scan(stages):
    return Scanner(stages, Settings(), None).scan


def faults_in(stages, pictures):
    """Each as its label, whether it begins, and when that is reported."""
    watcher = Watcher(stages, "gate", Rules())
    return [
        (fault.assessment.label, fault.assessment.outcome == "found", picture.time_s)
        for picture in sampled(pictures, 0.95)
        for fault in watcher.look(picture)
    ]


def changed(scene, change, from_s, until_s):
    image = np.clip(change(scene.astype(np.float32)), 0, 255).astype(np.uint8)
    return lambda time_s: image if from_s <= time_s < until_s else scene


@pytest.mark.parametrize("name", FAULTS)
def test_tampering_is_reported_within_ten_seconds_and_ends_by_itself(stages, scene, name):
    label, tamper = FAULTS[name]
    began, ended = faults_in(stages, film(changed(scene, tamper, 5, 25), 32, rate_hz=1))
    assert (began[:2], ended[:2]) == ((label, True), (label, False))
    assert began[2] <= 5 + 8 < 25 < ended[2]


@pytest.mark.parametrize("name", LIGHTING)
def test_a_change_of_light_is_no_fault(stages, scene, name):
    assert faults_in(stages, film(changed(scene, LIGHTING[name], 5, 25), 32, rate_hz=1)) == []


def test_somebody_who_walks_close_past_the_lens_is_no_fault(stages, scene):
    def passing(time_s):
        if not 5 <= time_s < 10:
            return scene
        near = with_figure(cv2.copyMakeBorder(scene, 700, 700, 400, 400, cv2.BORDER_REFLECT), (time_s - 5) / 5, 1700)
        return near[500:860, 400:1040]

    assert faults_in(stages, film(passing, 16, rate_hz=1)) == []


def test_no_normal_clip_has_a_fault(stages, shared):
    videos = sorted((shared / "footage/fixed_camera").iterdir())
    assert {path.name: found for path in videos if (found := faults_in(stages, Playback(path).pictures()))} == {}


def test_the_covered_corridor_is_blocked_from_about_64_s(scan, shared):
    faults = [it for it in scan(shared / "footage/tamper/Test_video1_covered.mp4").incidents if it.category == "fault"]
    assert [(it.label, pytest.approx(it.start_s, abs=2.5), round(it.end_s)) for it in faults] == [
        ("camera_blocked", 64, 99)
    ]


@pytest.mark.parametrize(
    ("filters", "encoding", "is_frozen"),
    [
        ("null", "-b:v 200k -g 20", True),
        (CLOCK, "-b:v 200k -g 20", True),
        ("null", "-g 100", True),
        ("noise=alls=6:allf=t", "-b:v 400k -g 20", False),
        (f"noise=alls=6:allf=t,{CLOCK}", "-b:v 40k -g 20", False),
        ("noise=alls=3:allf=t", "-crf 35 -g 50", False),
    ],
)
def test_a_stuck_picture_is_frozen_and_a_still_one_is_not(stages, tmp_path, filters, encoding, is_frozen):
    """F01 and F18."""
    cv2.imwrite(str(tmp_path / "still.png"), LAKESIDE)
    command = ["ffmpeg", "-v", "error", "-r", "5", "-loop", "1", "-i", "still.png", "-t", "60", "-vf", filters]
    subprocess.run(
        [*command, *encoding.split(), "-preset", "veryfast", "-pix_fmt", "yuv420p", "a.mp4"], cwd=tmp_path, check=True
    )
    found = faults_in(stages, Playback(tmp_path / "a.mp4").pictures())
    assert [fault[:2] for fault in found] == [("camera_frozen", True)] * is_frozen


@pytest.mark.parametrize("gop", [10, 20])
def test_an_alarm_just_after_the_picture_froze_is_not_dismissed(stages, tmp_path, gop):
    live = list(film(lambda _: LAKESIDE, 16, 10))
    stuck = [Picture.from_image(16 + number / 10, live[-1].image) for number in range(200)]
    write_pictures(live + stuck, tmp_path / "a.mp4", keyframe_every=gop)
    outcomes = Played(stages, Playback(tmp_path / "a.mp4").pictures(), [12, 19, 30]).outcomes
    assert outcomes == ["normal", "cant_tell", "cant_tell"]


def joined(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def test_another_resolution_is_a_changed_stream_and_no_tampering(scan, staged, ffmpeg, tmp_path):
    """F07."""
    parts = [ffmpeg(staged["yard"], f"{size}.ts", "-t", "8", "-s", size) for size in ("640x360", "352x288")]
    scanned = scan(joined(tmp_path / "both.ts", *parts))
    assert (scanned.error, [it.label for it in scanned.incidents]) == (None, ["config_changed"])


def test_timestamps_that_jump_leave_lengths_sane(scan, staged, ffmpeg, tmp_path):
    """F08."""
    first = ffmpeg(staged["yard"], "a.ts", "-t", "5")
    later = ffmpeg(staged["yard"], "b.ts", "-t", "5", "-output_ts_offset", "3600")
    scanned = scan(joined(tmp_path / "jumps.ts", first, later, first))
    assert (scanned.duration_s, scanned.incidents) == (pytest.approx(15, abs=1), ())


def test_a_hole_in_a_recording_is_an_outage(scan, staged, ffmpeg):
    scanned = scan(ffmpeg(staged["yard"], "hole.mp4", "-vf", "select='lt(t,4)+gt(t,14)'", "-fps_mode", "vfr"))
    assert [(it.label, round(it.start_s), round(it.end_s)) for it in scanned.incidents] == [("camera_offline", 3, 14)]


def test_damaged_packets_raise_nothing(scan, staged, ffmpeg):
    """F11."""
    path = ffmpeg(staged["yard"], "damaged.ts", "-g", "10")
    data = bytearray(path.read_bytes())
    for place in np.random.default_rng(0).integers(len(data) // 4, len(data), 6):
        data[place : place + 30] = b"\x55" * 30
    path.write_bytes(data)
    scanned = scan(path)
    assert scanned.duration_s > 18
    assert [it.label for it in scanned.incidents if it.status == "confirmed"] == []


@pytest.mark.parametrize(
    "decay",
    [
        lambda image, share: cv2.GaussianBlur(image, (0, 0), 0.1 + 14 * share),
        lambda image, share: image * (1 - 0.9 * share) + 180 * 0.9 * share,
        lambda image, share: image * (1 - 0.93 * share),
    ],
    ids=["a web", "fog", "failing infrared"],
)
def test_slow_decay_is_never_learned_as_normal(stages, decay):
    steps = [decay(LAKESIDE, share / 40).astype(np.uint8) for share in range(41)]
    pictures = film(lambda time_s: steps[min(int(time_s / 10), 40)], 500, rate_hz=1)
    assert Played(stages, pictures, [15, 490]).outcomes == ["normal", "cant_tell"]


def test_a_lens_that_was_covered_from_the_start_never_supports_a_dismissal(stages, shared):
    pictures = Playback(shared / "footage/tamper/Test_video1_covered.mp4").pictures()
    assert Played(stages, itertools.dropwhile(lambda it: it.time_s < 76, pictures), [94]).outcomes == ["cant_tell"]
