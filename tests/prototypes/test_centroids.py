import pytest

from configs.models import ModelSettings, SemanticSettings
from models.encoders import SentenceEncoder
from prototypes.banks import Bank, load_banks
from prototypes.centroids import Centroids

TAU_C = SemanticSettings().centroid_similarity


@pytest.fixture(scope="module")
def encoder():
    return SentenceEncoder(ModelSettings().sentence_encoder, "cpu")


@pytest.fixture(scope="module")
def centroids(encoder):
    return Centroids(load_banks(), encoder, TAU_C)


@pytest.mark.parametrize(
    ("caption", "label"),
    [
        ("Flames and black smoke rise from a shed.", "fire"),
        ("Two men are punching each other outside a pub.", "fighting"),
        ("An old woman is lying on the kitchen floor.", "fall"),
        ("A man is walking down a hallway.", "person_detected"),
        ("A spider and its web in front of the camera.", "insects_or_webs"),
        # The scenes of the cascade paper's Table 5.
        ("The camera lens is obscured.", "camera_blocked"),
        ("A person's hand is covering the lens.", "camera_blocked"),
        ("An unauthorized person is standing in the corridor.", "loitering"),
        ("The quarterly report is due on Tuesday.", None),
    ],
)
def test_names_a_caption_or_abstains(centroids, caption, label):
    assert centroids.class_of(centroids.embed(caption)) == label


def test_only_an_edited_class_is_embedded_again(encoder, tmp_path, monkeypatch):
    sentences = ("The gate is open.",)
    embed, embedded = encoder.embed_texts, []
    monkeypatch.setattr(encoder, "embed_texts", lambda texts: embedded.append(texts) or embed(texts))
    monkeypatch.setattr("models.cache.cache_dir", lambda: tmp_path)
    banks = {"fire": load_banks()["fire"]}
    Centroids(banks, encoder, TAU_C)
    extended = Centroids(banks | {"open_gate": Bank(sentences=sentences)}, encoder, TAU_C)
    assert embedded == [banks["fire"].sentences, sentences]
    assert extended.class_of(extended.embed(sentences[0])) == "open_gate"
