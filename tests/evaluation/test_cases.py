import pytest

from domain.errors import SettingsError
from evaluation.cases import alarm_cases, clip_cases

LABELS = {"fighting", "road_accident", "explosion"}


@pytest.fixture
def listing(tmp_path):
    for name in ("a.mp4", "deep/RoadAccidents001_x264.mp4", "deep/Film__#1_label_G-0-0.mp4", "Film__#2_label_A.mp4"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def write(text, encoding="utf-8"):
        (tmp_path / "cases.csv").write_bytes(text.encode(encoding))
        return tmp_path / "cases.csv"

    return write


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,at_s,truth\na.mp4,75.5,real\n", "utf-8"),
        ("File;At_S;Truth;Note\r\n\r\na.mp4;75,5;REAL;x\r\n;;;\r\n", "utf-8-sig"),
        ("Alarms of May\n\ntruth\tfile\tat_s\nReal\ta.mp4\t1:15.5", "utf-16"),
    ],
)
def test_a_csv_as_people_save_it_reads_like_a_clean_one(listing, text, encoding):
    (case,), errors = alarm_cases(listing(text, encoding))
    assert (case.file, case.at_s, case.truth, errors) == ("a.mp4", 75.5, "real", [])


def test_a_bad_row_is_named_by_its_line_and_the_others_are_kept(listing):
    text = "file,label,spans_s\nb.mp4,normal,\na.mp4,dancing,\na.mp4,Road Accident,1-2.5;7-9\na.mp4,fighting,3-1\n"
    (case,), errors = clip_cases(listing(text), LABELS)
    assert (case.label, case.spans) == ("road_accident", ((1, 2.5), (7, 9)))
    assert [error.split(", ")[1][:6] for error in errors] == ["line 2", "line 3", "line 5"]


def test_a_list_without_its_columns_is_refused(listing):
    with pytest.raises(SettingsError, match="file,at_s,truth"):
        alarm_cases(listing("video,time\na.mp4,3\n"))


def test_ucf_crimes_annotations(listing):
    (case,), _ = clip_cases(listing("RoadAccidents001_x264.mp4  RoadAccidents  210  300  -1  -1  \n"), LABELS)
    assert (case.path.parent.name, case.label, case.spans) == ("deep", "road_accident", ((7, 10),))


def test_xd_violences_annotations_which_leave_out_the_normal_videos(listing):
    cases, errors = clip_cases(listing("Film__#1_label_G-0-0 24 48 96 120\n"), LABELS)
    assert [(it.label, it.spans) for it in cases] == [("explosion", ((1, 2), (4, 5))), ("normal", ())]
    assert not errors
