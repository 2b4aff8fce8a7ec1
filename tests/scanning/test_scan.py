import json
import shutil

import av
import cv2
import pytest

from cameras.mp4 import write_pictures
from configs.settings import Settings
from incidents.evidence import Evidence
from scanning.playback import Playback
from scanning.scanner import Scanner
from tests.rigs.film import LAKESIDE, film, with_figure
from tests.rigs.video import playable_s


@pytest.fixture
def scan(processes):
    def run(*arguments, profile="objects"):
        done = processes.run("nightporter", "scan", *arguments, "--out", "out", "--profile", profile)
        assert "Traceback" not in done.stderr
        done.out = processes.folder / "out"
        done.result = json.loads((done.out / "scan.json").read_text())
        done.files = {file["path"].rpartition("/")[2]: file for file in done.result["files"]}
        return done

    return run


def labels(file):
    return [incident["label"] for incident in file["incidents"]]


def test_the_fire_goes_through_all_three_stages(scan, shared):
    done = scan(shared / "footage/fire", profile="default")
    (file,) = done.files.values()
    (fire,) = [incident for incident in file["incidents"] if incident["category"] == "anomaly"]
    assert (done.returncode, fire["label"]) == (0, "fire")
    assert [step["stage"] for step in fire["trace"]] == ["gate", "detector", "autoencoder", "router", "vlm"]
    assert max(part["score"] for part in file["scores"]) > 0.9
    stats = done.result["stats"]
    assert 0 < stats["vlm_calls"] < stats["windows"] == sum(stats["exits"].values())


def test_unreadable_files_are_named_and_the_rest_is_scanned(scan, staged, ffmpeg, tmp_path):
    """F38."""
    folder = tmp_path / "in"
    folder.mkdir()
    plain, stream = ffmpeg(staged["gate"], "a.mp4", "-t", "6"), ffmpeg(staged["gate"], "a.ts", "-t", "6", "-g", "10")
    indexed = ffmpeg(staged["gate"], "b.mp4", "-t", "6", "-g", "10", "-movflags", "faststart")
    for name, whole in (("no-index.mp4", plain), ("half.ts", stream), ("cut-off.MP4", indexed)):
        (folder / name).write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    (folder / "empty.mp4").touch()
    shutil.copy(plain, folder / "<b>&whole.mp4")
    done = scan(folder, "missing.mp4")
    failed = {name for name, file in done.files.items() if file["error"]}
    assert (done.returncode, failed) == (1, {"no-index.mp4", "cut-off.MP4", "empty.mp4", "missing.mp4"})
    assert all(name in done.stderr for name in failed)
    assert all(labels(done.files[name]) == ["person_detected"] for name in ("half.ts", "cut-off.MP4", "<b>&whole.mp4"))
    report = (done.out / "report.html").read_text()
    assert "&lt;b&gt;&amp;whole" in report
    assert "<b>" not in report
    assert report.count('src="data:image/jpeg') == 3
    assert playable_s(done.out / done.files["<b>&whole.mp4"]["incidents"][0]["clip"]) > 1


def test_times_follow_the_media_and_a_raw_streams_rate_can_be_given(scan, staged, ffmpeg):
    """F39."""
    raw = ffmpeg(staged["gate"], "raw.h264", "-t", "4", "-c", "copy")
    gap = ffmpeg(staged["gate"], "gap.mp4", "-t", "12", "-vf", "select='lt(t,2)+gt(t,9)'", "-fps_mode", "vfr")
    files = scan(raw, gap).files
    assert files["gap.mp4"]["incidents"][0]["end_s"] == pytest.approx(12, abs=0.5)
    assert "were assumed" in files["raw.h264"]["notes"][0]
    assert scan(raw, "--fps", "5").files["raw.h264"]["duration_s"] == pytest.approx(8, abs=0.3)


def test_footage_that_was_filmed_sideways_is_turned_upright(scan, staged, ffmpeg, tmp_path):
    """F40."""
    sideways = ffmpeg(staged["gate"], "sideways.mp4", "-t", "4", "-vf", "transpose=clock")
    with av.open(sideways) as source, av.open(tmp_path / "flagged.mp4", "w") as flagged:
        stream = flagged.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(90)
        for packet in source.demux(video=0):
            packet.stream = stream
            if packet.size:
                flagged.mux(packet)
    done = scan("flagged.mp4")
    (incident,) = done.files["flagged.mp4"]["incidents"]
    snapshot = cv2.imread(str(done.out / incident["snapshot"]))
    assert (incident["label"], snapshot.shape[:2]) == ("person_detected", (360, 640))
    assert snapshot[:60].mean() > snapshot[-60:].mean()  # the lake above, the trees below


def test_an_empty_yard_has_no_incident(scan, staged):
    done = scan(staged["yard"])
    assert (done.returncode, labels(done.files["yard.mp4"])) == (0, [])
    assert done.result["stats"]["exits"]["gate"] >= 7


def test_every_odd_container_is_scanned_or_refused_with_its_cause(scan, shared):
    files = scan(shared / "footage/odd_containers").files
    assert len(files) == len(list((shared / "footage/odd_containers").iterdir()))
    assert all(file["error"] or file["duration_s"] > 0 for file in files.values())


@pytest.mark.parametrize("gop_s", [1, 2, 4])
def test_skimming_a_quiet_recording_misses_no_crossing_of_a_second_and_a_half(stages, tmp_path, gop_s):
    starts_s = [14 + 17.3 * number for number in range(4)]

    def scene(time_s):
        across = next(((time_s - it) / 1.5 for it in starts_s if 0 <= time_s - it < 1.5), None)
        return LAKESIDE if across is None else with_figure(LAKESIDE, across)

    write_pictures(film(scene, 70, 10), video := tmp_path / "a.mp4", keyframe_every=10 * gop_s)
    assert len(list(Playback(video).pictures(skims=True))) < 600
    found = Scanner(stages, Settings(incidents={"join_s": 1}), None).scan(video).incidents
    people = [it for it in found if it.label == "person_detected"]
    assert all(any(it.start_s - 1.5 <= at_s <= it.end_s for it in people) for at_s in starts_s)


def test_the_clip_of_an_h265_camera_is_h264_which_every_browser_plays(stages, staged, ffmpeg, tmp_path):
    """F36."""
    video = ffmpeg(staged["gate"], "a.mp4", "-t", "4", "-c:v", "libx265", "-preset", "ultrafast")
    (incident,) = Scanner(stages, Settings(), Evidence(tmp_path)).scan(video).incidents
    with av.open(tmp_path / incident.clip) as clip:
        assert clip.streams.video[0].codec_context.name == "h264"
    assert playable_s(tmp_path / incident.clip) > 1
