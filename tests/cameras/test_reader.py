"""Real streams, and the ways in which they go wrong."""

import itertools
import threading
import time

import pytest
from structlog.testing import capture_logs

from cameras.decoding import decode_clip
from cameras.health import flaw
from cameras.latest import Latest
from cameras.mp4 import write_clips
from cameras.reader import Reader, wait_before_retry_s
from configs.cameras import CameraSettings
from domain.presence import Link
from domain.video import Span
from tests.rigs.processes import eventually, free_port
from tests.rigs.servers import Relay
from tests.rigs.video import playable_s


@pytest.fixture
def read():
    stop = threading.Event()

    def start(url, **login):
        reader = Reader("gate", CameraSettings(url=str(url), **login).location(), 30, time.time)
        threading.Thread(target=reader.run, args=[stop], daemon=True).start()
        return reader

    yield start
    stop.set()


def everything(reader, at_least_s):
    eventually(lambda: reader.ring.span and reader.ring.span.length_s >= at_least_s, 20)
    return reader.ring.clip(reader.ring.span)


def test_joining_h265_between_keyframes_yields_no_grey_picture(rtsp, staged, ffmpeg, read, tmp_path):
    """F02."""
    options = ("-t", "8", "-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "keyint=30:log-level=0")
    url = rtsp.serve(ffmpeg(staged["gate"], "h265.mp4", *options))
    time.sleep(0.7)
    reader = read(url)
    clip = everything(reader, 1.5)
    pictures = [*decode_clip(clip), Latest(reader.ring).picture()]
    assert len(pictures) > 10
    assert {flaw(picture.grey) for picture in pictures} == {None}
    write_clips([clip], tmp_path / "clip.mp4")
    assert playable_s(tmp_path / "clip.mp4") > 1


def test_an_awkward_password_logs_in_and_a_wrong_one_is_not_hammered(rtsp, staged, read):
    """F04 and F10."""
    url = rtsp.serve(staged["gate"], "locked")
    with Relay(rtsp.port) as relay:
        wrong = read(url.replace(str(rtsp.port), str(relay.port)), username=rtsp.USER, password="wrong-marker")
        right = read(url, username=rtsp.USER, password=rtsp.PASSWORD)
        eventually(lambda: wrong.link is Link.OFFLINE)
        everything(right, 4)
        assert (wrong.problem, relay.connections) == ("the camera refused the user name or password", 1)


def test_waiting_for_a_keyframe_is_not_offline(rtsp, staged, ffmpeg, read, tmp_path):
    """F06."""
    url = rtsp.serve(ffmpeg(staged["gate"], "long.mp4", "-t", "12", "-g", "600", "-sc_threshold", "0", "-bf", "0"))
    with Relay(rtsp.port) as relay:
        time.sleep(0.5)
        reader = read(url.replace(str(rtsp.port), str(relay.port)))
        eventually(lambda: reader.link is Link.WAITING_FOR_KEYFRAME)
        span = everything(reader, 1.5).span
        assert relay.connections == 1
    write_clips([reader.ring.clip(Span(span.start_s + 0.5, span.end_s))], tmp_path / "clip.mp4")
    assert playable_s(tmp_path / "clip.mp4") >= 1


def test_a_silent_stall_is_noticed_and_the_camera_comes_back(rtsp, staged, read):
    """F09."""
    url = rtsp.serve(staged["gate"])
    with Relay() as mute, Relay(rtsp.port) as relay:
        never, other = read(f"rtsp://127.0.0.1:{mute.port}/gate"), read(url)
        stalling = read(url.replace(str(rtsp.port), str(relay.port)))
        eventually(lambda: stalling.link is Link.ONLINE)
        relay.is_silent = True
        eventually(lambda: stalling.link is Link.OFFLINE, 8)
        relay.is_silent = False
        eventually(lambda: never.link is Link.OFFLINE and stalling.link is Link.ONLINE)
        assert other.ring.span.end_s > time.time() - 1


def test_dead_cameras_log_one_line_each_and_back_off(read):
    """F10."""
    with capture_logs() as logs:
        readers = [read(f"rtsp://127.0.0.1:{free_port()}/gate") for _ in range(20)]
        time.sleep(2)
    assert {reader.link for reader in readers} == {Link.OFFLINE}
    assert len(logs) == 20
    waits_s = [wait_before_retry_s(failures, False) for failures in range(10, 2000)]
    assert 5 < min(waits_s) < max(waits_s) <= 10 < 30 < wait_before_retry_s(1, True)


def test_a_file_loops_in_real_time(staged, ffmpeg, read):
    reader = read(ffmpeg(staged["gate"], "short.mp4", "-t", "1"))
    started_s = time.time()
    times_s = [picture.time_s for picture in decode_clip(everything(reader, 2.5))]
    assert time.time() - started_s > 2
    assert times_s == sorted(times_s)
    assert max(later - earlier for earlier, later in itertools.pairwise(times_s)) < 0.35


def test_a_recording_over_http_plays_as_a_camera(staged, processes, read):
    port = free_port()
    processes.start("python", "-m", "http.server", str(port), "-b", "127.0.0.1", "-d", staged["gate"].parent)
    reader = read(f"http://127.0.0.1:{port}/gate.mp4")
    assert everything(reader, 1).span.length_s < 5
