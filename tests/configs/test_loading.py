import pytest

from configs.loading import cameras_from_flags, load_settings
from configs.settings import Settings
from domain.errors import SettingsError

CLEAN = "data_dir: store\ncameras:\n  gate:\n    url: rtsp://cam/1\n    username: admin\n    password: 0123\n"


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8", **flags):
        (tmp_path / "site.yaml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "site.yaml", flags)

    return from_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (f"\n# Site\n{CLEAN}\n", "utf-8"),
    ],
)
def test_a_file_loads_however_it_was_saved(load, text, encoding):
    assert load(text, encoding) == load(CLEAN)
    assert load(CLEAN).cameras["gate"].location() == "rtsp://admin:0123@cam/1"


def test_flags_beat_the_environment_which_beats_the_file(load, monkeypatch, tmp_path):
    monkeypatch.setenv("NIGHTPORTER_WORKERS", "3")
    monkeypatch.setenv("NIGHTPORTER_PROFILE", "default")
    monkeypatch.setenv("SECRET", "p@ss")
    settings = load(CLEAN.replace("0123", "${SECRET}") + "workers: 2\n", profile="objects")
    assert (settings.workers, settings.semantic.enabled, settings.data_dir) == (3, False, tmp_path / "store")
    assert settings.cameras["gate"].location() == "rtsp://admin:p%40ss@cam/1"
    assert Settings.model_validate_json(settings.with_secrets_as_json()) == settings


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            CLEAN.replace("username", "usrname"),
            "cameras.gate.usrname: unknown key; the nearest valid one is `username`",
        ),
        ("workers: many", "workers: Input should be a valid integer"),
        ("cameras:\n  gate:\n", "cameras.gate: expected keys"),
        ("cameras:\n\tgate: 1", "line 2"),
        ("workers: 1\nworkers: 2", "duplicate key"),
        ("data_dir: ${NO_SUCH_VARIABLE}", "NO_SUCH_VARIABLE is not set"),
        ("a: " + "[" * 5000, ""),
    ],
)
def test_an_error_names_the_file_and_the_key(load, text, words):
    with pytest.raises(SettingsError, match=r"site\.yaml") as error:
        load(text)
    assert words in str(error.value)


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://a:marker@x@cam/1",
        "rtsp://a:marker#1@cam/1",
        "rtsp://a:marker/1@cam",
        "ftp://a:marker@cam",
        "a:marker@cam",
    ],
)
def test_an_ambiguous_url_is_explained_and_not_repeated(load, url):
    """F04 and F05."""
    with pytest.raises(SettingsError, match=r"cameras\.gate\.url") as error:
        load(f'cameras: {{gate: {{url: "{url}"}}}}')
    assert "marker" not in str(error.value)


def test_a_camera_flag_may_have_a_name():
    cameras = cameras_from_flags(["gate=rtsp://cam/s?a=1", "rtsp://cam/s?a=2"])
    assert cameras == {"gate": {"url": "rtsp://cam/s?a=1"}, "camera2": {"url": "rtsp://cam/s?a=2"}}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("zones: {drive: [[0, 0], [1, 1], [1, 0], [0, 1]]}", "zones.drive: this polygon crosses itself"),
        ("masks: [[[0, 0], [640, 0], [0, 360]]]", "masks.1: corners are [x, y] in fractions"),
        ("timezone: Europe/Berlim", "timezone: `Europe/Berlim` is not a time zone"),
        ("neighbours: [yard]", "neighbours: there is no camera named yard"),
        ("armed: 22:00-06:00", "armed: a schedule needs a `timezone`"),
        ("armed: [nightly]", "armed.0: `nightly` is not like"),
        ("labels: [fire]", "labels.0: it must be person"),
    ],
)
def test_a_wrong_camera_setting_is_named(load, line, words):
    with pytest.raises(SettingsError, match=r"site\.yaml: cameras\.gate\.") as error:
        load(f"{CLEAN}    {line}\n")
    assert words in str(error.value)
