import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.errors import SettingsError
from domain.labels import ANIMAL, CAMERA_BLOCKED, PERSON, VEHICLE
from prototypes.banks import Kind, load_banks

UCF_CRIME = {
    *("abuse", "arrest", "arson", "assault", "burglary", "explosion", "fighting"),
    *("road_accident", "robbery", "shooting", "stealing", "shoplifting", "vandalism"),
}


def test_ships_twenty_sentences_for_every_class():
    banks = load_banks()
    assert set(banks) >= UCF_CRIME | {"fall", "fire", "weapon", PERSON, VEHICLE, ANIMAL, CAMERA_BLOCKED}
    assert {len(bank.sentences) for bank in banks.values()} == {20}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reads_a_file_as_notepad_saves_it(tmp_path, encoding):
    text = "Open Gate:\r\n  - The café's gate is open.\r\n  -\r\n  - '  '\r\n\r\nFOLIAGE:\r\n  - Bamboo sways.\r\n"
    (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
    banks = load_banks([tmp_path / "mine.yaml"])
    assert (banks["open_gate"].sentences, banks["open_gate"].kind) == (("The café's gate is open.",), Kind.ANOMALY)
    assert (len(banks["foliage"].sentences), banks["foliage"].kind) == (21, Kind.HARMLESS)


def test_a_user_can_add_a_harmless_cause_and_change_a_shipped_class(tmp_path):
    (tmp_path / "mine.yaml").write_text("flag: {Kind: Harmless, Sentences: A flag flaps.}\nfall: {needs_time: true}")
    banks = load_banks([tmp_path / "mine.yaml"])
    assert banks["flag"].kind is Kind.HARMLESS
    assert banks["fall"] == load_banks()["fall"].but(needs_time=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "can't be read"),
        (b"gate: [open", "line 1"),
        (b"gate: [a]\ngate: [b]", "duplicate key"),
        (b"gate: [caf\xe9]", "UTF-8"),
        (b"- a sentence", "must map class names"),
        (b"gate:\n  -\n", "gate has no sentences"),
        (b"gate:\n  - Night: it is open", "quotes"),
        (b"gate: [12]", r"gate\.sentences\.0"),
        (b"gate: {sentenses: [a]}", r"gate\.sentenses"),
        (b"gate: {kind: odd, sentences: [a]}", r"gate\.kind"),
        (b"gate: {looks_like: door, sentences: [a]}", "looks_like"),
        (b"fire: {kind: harmless}", "looks_like"),
        (b"12: [a]", "not a class name"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(SettingsError, match=rf"mine\.yaml.*{cause}"):
        load_banks([tmp_path / "mine.yaml"])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["fire", "kind", "a", ":", ": ", "- ", "\n", "  ", "[", "]", "{", "}", "1", "*", "~"])))
def test_any_text_gives_banks_or_a_settings_error(tmp_path_factory, pieces):
    path = tmp_path_factory.mktemp("banks") / "mine.yaml"
    path.write_text("".join(pieces))
    try:
        assert all(bank.sentences for bank in load_banks([path]).values())
    except SettingsError as error:
        assert str(path) in str(error)
