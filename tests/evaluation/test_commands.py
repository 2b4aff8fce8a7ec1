"""`eval` and `train autoencoder`, as they are called."""

import json

import pytest

from domain.scan import Score
from evaluation.clips import JudgedClip, report_on
from scanning.tally import Tally


def test_alarms_are_replayed_and_a_bad_row_does_not_stop_the_rest(processes, staged):
    rows = [f"{staged['gate']},8,real", "gone.mp4,1,real", f"{staged['yard']},8,false", f"{staged['yard']},12,real"]
    (processes.folder / "cases.csv").write_text("\n".join(["file,at_s,truth", *rows]))
    done = processes.run("nightporter", "eval", "alarms", "cases.csv", "--out", "a.json", "--profile", "objects")
    report = json.loads((processes.folder / "a.json").read_text())
    assert (done.returncode, "line 3" in done.stderr) == (1, True)
    assert [case["verdict"] for case in report["cases"]] == ["confirmed", "dismissed", "dismissed"]
    assert report["figures"]["real_dismissed"]["value"] == 0.5
    assert "A real alarm was dismissed" in (processes.folder / "a.html").read_text()


def test_the_figures_of_clips_are_those_worked_out_by_hand():
    def clip(group, label, predicted, *scores, spans=()):
        parts = [Score(start_s=index, end_s=index + 1, score=score) for index, score in enumerate(scores)]
        known = {"line": 1, "file": "", "path": "", "stage": None, "duration_s": len(scores), "score": max(scores)}
        return JudgedClip(**known, group=group, label=label, predicted=predicted, spans=spans, scores=parts)

    clips = [
        clip("a", "fall", "fall", 0.1, 0.9, spans=[(1, 2)]),
        clip("b", "fall", "normal", 0.3),
        clip("c", "normal", "normal", 0.2),
        clip("d", "normal", "normal", 0.4),
    ]
    figures = report_on(clips, [], Tally().stats).figures
    assert (figures["video_auc"].value, figures["frame_auc"].value) == (0.75, 1)
    assert figures["macro_f1"].value == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert figures["video_auc"].low < 0.75 < figures["video_auc"].high


def test_the_papers_cascade_names_the_command_that_makes_its_autoencoder(processes, staged):
    refused = processes.run("nightporter", "scan", staged["gate"], "--profile", "paper")
    assert refused.returncode == 2
    weights = refused.stderr.split()[-1]
    trained = processes.run("nightporter", "train", "autoencoder", staged["yard"], "--out", weights, "--steps", "300")
    assert trained.returncode == 0, trained.stderr
    report = json.loads(next(processes.folder.glob("data/*.json")).read_text())
    assert (report["held_out"], report["psnr"] > 20, report["ssim"] > 0.5) == (20, True, True)
    assert processes.run("nightporter", "scan", staged["gate"], "--profile", "paper").returncode == 0
    stats = json.loads((processes.folder / "scan/scan.json").read_text())["stats"]
    assert stats["exits"]["detector"] == stats["windows"] == 10
