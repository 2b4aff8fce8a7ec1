import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from cascade.gating import Gate
from cascade.memovad import MemoVad, value_of
from configs.memovad import MemoVadSettings
from configs.settings import Settings
from domain.errors import SettingsError
from domain.scene import Opinion
from evaluation.features import Video, annotated_videos, training_videos
from evaluation.schooling import School
from evaluation.streaming import frame_auc, play
from evaluation.uca import Lesson
from models.student import Design, Reader, Student, load, save

DESIGN = Design(backbone="features", input_size=8, sentence_encoder="any", semantic_size=5)


def untrained():
    torch.manual_seed(0)
    student = Student(DESIGN)
    student.alpha.data.fill_(1)
    return student


class Teacher:
    def ask(self, video, clip, clips):
        return Lesson(Opinion(caption="", named=None), clip % 2 == 0, value_of(np.full(4, clip / 9), clip % 2 == 0))


def features(seed, clips):
    return np.random.default_rng(seed).normal(size=(clips, 8)).astype(np.float32)


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.integers(1, 12))
def test_streaming_equals_batch(seed, clips):
    reader, stream = Reader(untrained()), features(seed, clips)
    for clip, whole in enumerate(reader.read(stream)):
        streamed = reader.read(stream[max(clip + 1 - DESIGN.window, 0) : clip + 1])[-1]
        assert np.allclose(np.hstack(streamed), np.hstack(whole), atol=1e-5)


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.integers(1, 11))
def test_no_score_depends_on_a_later_clip(seed, cut):
    streams = features(seed, 12), np.concatenate([features(seed, 12)[:cut], features(seed + 1, 5)])
    gate = MemoVadSettings(uncertain=0)
    one, other = (play([Video("a", it, True)], Reader(untrained()), Teacher().ask, gate)["a"] for it in streams)
    assert one.asked
    assert one.scores[:cut] == pytest.approx(other.scores[:cut], abs=1e-5)


@pytest.mark.parametrize(
    ("policy", "asks"),
    [("hybrid", "1000"), ("either", "1110"), ("uncertainty", "1100"), ("similarity", "1010"), ("never", "0000")],
)
def test_each_gate(policy, asks):
    gate = Gate(MemoVadSettings(gate=policy, audit=0))
    assert "".join(str(int(gate.triggers(u, 0.5, s))) for u in (0.9, 0.1) for s in (-1, 0.99)) == asks


@pytest.fixture
def folder(tmp_path):
    """Laid out as UCF-Crime's. Clips 8 to 15 of an anomalous video stand out."""
    lines = {"Anomaly_Train.txt": [], "Temporal_Anomaly_Annotation.txt": [], "test_frame_counts.csv": ["video,frames"]}
    for number in range(60):
        kind, stream = ("Normal", "Arson")[number % 2], features(number, 32)
        stream[8:16, :3] += 3 * (kind == "Arson")
        (tmp_path / "set/features" / kind).mkdir(parents=True, exist_ok=True)
        np.save(tmp_path / f"set/features/{kind}/v{number}.npy", stream)
        if number < 50:
            lines["Anomaly_Train.txt"].append(f"{kind}/v{number}.mp4")
        else:
            lines["Temporal_Anomaly_Annotation.txt"].append(f"v{number}.mp4 {kind} {'80 160' if number % 2 else ''}")
            lines["test_frame_counts.csv"].append(f"v{number}.mp4,320")
    for name, text in lines.items():
        (tmp_path / "set" / name).write_text("\r\n".join(text), "utf-8-sig")
    return tmp_path / "set"


def test_it_learns_where_an_anomaly_is_from_video_labels(folder, processes):
    trained = processes.run("nightporter", "train", "memovad", folder, "--out", "m.st", "--epochs", "12")
    assert trained.returncode == 0, trained.stderr
    processes.run("nightporter", "eval", "features", folder, "--model", "m.st", "--out", "e.json")
    report = json.loads((processes.folder / "e.json").read_text())
    assert (report["auc"] > 0.9, report["query_rate"], len(report["scores"]["v51"])) == (True, 0, 32)


def test_a_run_that_was_stopped_ends_as_one_that_was_not(folder, tmp_path):
    def run(name, on_epoch=lambda epoch: None):
        school = School(training_videos(folder), DESIGN, None, 0, "cpu")
        school.train(3, tmp_path / name, on_epoch)
        return play(annotated_videos(folder, 8), Reader(school.graduate(MemoVadSettings())[0]), None, MemoVadSettings())

    with pytest.raises(ZeroDivisionError):
        run("stopped", lambda epoch: 1 / (epoch - 2))
    resumed = run("stopped", (epochs := []).append)
    assert (resumed, epochs) == (run("whole"), [3])
    assert frame_auc(annotated_videos(folder, 8), resumed) is not None


@pytest.mark.parametrize("array", [np.zeros((32, 7)), np.zeros(8), np.full((32, 8), np.nan), np.array(["a"])])
def test_bad_features_are_named(folder, array):
    np.save(folder / "features/Arson/v3.npy", array)
    with pytest.raises(SettingsError, match=r"v3\.npy"):
        training_videos(folder)


def test_weights_for_another_backbone_are_named(tmp_path):
    save(untrained(), tmp_path / "m.st")
    with pytest.raises(SettingsError, match=r"m\.st: these weights are for the backbone features, not siglip"):
        load(tmp_path / "m.st", "siglip", "any")


def test_a_student_is_trained_on_videos_through_videomae_and_has_a_space_of_its_own(
    tmp_path, staged, processes, ffmpeg, monkeypatch
):
    small = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.VideoMAEModel(transformers.VideoMAEConfig(image_size=32, num_frames=4, **small)).save_pretrained(
        backbone := tmp_path / "videomae"
    )
    transformers.VideoMAEImageProcessor(size={"shortest_edge": 32}, crop_size=32).save_pretrained(backbone)
    for kind, camera in (("normal", "yard"), ("prowling", "gate")):
        (tmp_path / "videos" / kind).mkdir(parents=True)
        shutil.copy(ffmpeg(staged[camera], f"videos/{kind}/a.mp4", "-t", "4"), tmp_path / f"videos/{kind}/b.mp4")
    monkeypatch.setenv("NIGHTPORTER_MEMOVAD__BACKBONE", str(backbone))
    trained = processes.run("nightporter", "train", "memovad", "videos", "--out", "m.st", "--epochs", "1")
    assert trained.returncode == 0, trained.stderr
    own = MemoVad(Settings(memovad={"backbone": str(backbone), "weights": tmp_path / "m.st"}))
    assert own.student.read(own.backbone([np.zeros((48, 64, 3), np.uint8)] * 3)[None])[0].key.shape == (16,)
    assert own.space != MemoVad(Settings()).space
