from concurrent.futures import ThreadPoolExecutor

import pytest

from domain.errors import ModelError
from models.cache import made_once
from models.on_demand import OnDemand


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("models.cache.cache_dir", lambda: tmp_path)


def test_many_callers_make_a_thing_once():
    drafts = []

    def make(draft):
        drafts.append(draft)
        draft.write_text("whole")

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(lambda _: made_once("thing", make).read_text(), range(8))) == {"whole"}
    assert len(drafts) == 1


def test_a_half_made_thing_is_never_served():
    def interrupted(draft):
        draft.write_text("half")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        made_once("thing", interrupted)
    assert made_once("thing", lambda draft: draft.write_text("whole")).read_text() == "whole"


def test_a_model_that_failed_to_load_is_not_tried_for_every_task():
    tries = []

    def load():
        tries.append(1)
        raise ModelError("It is missing.")

    model = OnDemand(load)
    for _ in range(3):
        with pytest.raises(ModelError, match="missing"):
            model()
    assert len(tries) == 1
