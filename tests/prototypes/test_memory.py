import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.shared_memory import SharedMemory
from configs.memovad import MemorySettings
from domain.scene import Opinion
from models.encoders import unit
from prototypes.memory import Entry, SemanticMemory


def entry(key, camera="gate", is_anomalous=True, made_s=0):
    key, opinion = np.array(key, np.float32), Opinion(caption="A cat.", named=None)
    return Entry(key=key, value=key, camera=camera, is_anomalous=is_anomalous, opinion=opinion, made_s=made_s)


@given(st.integers(0, 2**32), st.integers(1, 12))
def test_eviction_equals_brute_force(seed, size):
    chance, memory = np.random.default_rng(seed), SemanticMemory(MemorySettings(size=size))
    for _ in range(40):
        if len(memory) and chance.random() < 0.15:
            memory.forget(list(memory)[chance.integers(len(memory))].id)
        before = [*memory, new := entry(chance.normal(size=4))]
        memory.add(new)
        keys = unit(np.stack([it.key for it in before]))
        redundancy = (keys @ keys.T - 9 * np.eye(len(keys))).max(1)
        evicted = [index for index, it in enumerate(before) if it.id not in {kept.id for kept in memory}]
        assert len(evicted) == max(len(before) - size, 0)
        assert all(redundancy[index] >= redundancy.max() - 1e-5 for index in evicted)


@pytest.mark.parametrize(("eviction", "gone"), [("fifo", 0), ("lru", 1), ("diversity", 2)])
def test_each_policy_evicts_its_own(eviction, gone):
    memory = SemanticMemory(MemorySettings(size=3, eviction=eviction))
    entries = [entry(key) for key in ([1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0.1, 1])]
    for each in entries:
        memory.recall(entries[0].key, "gate", 0)
        memory.add(each)
    assert [it.id for it in memory] == [it.id for index, it in enumerate(entries) if index != gone]


def test_a_normal_verdict_holds_on_its_own_camera_and_for_a_time():
    memory = SemanticMemory(MemorySettings(normal_life_s=60))
    memory.add(normal := entry([1, 0], is_anomalous=False))
    assert memory.recall(normal.key, "gate", 59)[0].similarity == pytest.approx(1, abs=1e-4)
    assert memory.recall(normal.key, "yard", 0) == memory.recall(normal.key, "gate", 61) == []
    memory.add(entry([1, 0]))
    assert memory.recall(normal.key, "yard", 1e9)


def test_workers_share_it_and_a_user_can_list_and_forget(broker, redis_url, processes, monkeypatch):
    def worker(space="one"):
        return SharedMemory(broker, space, memory := SemanticMemory(MemorySettings())), memory

    def ids_known_to(shared, memory):
        with shared.in_step():
            return [it.id for it in memory]

    first, second = worker(), worker()
    with first[0].in_step():
        first[1].add(cat := entry([1, 0]))
    assert ids_known_to(*second) == ids_known_to(*worker()) == [cat.id]
    assert ids_known_to(*worker("another encoder")) == []
    monkeypatch.setenv("NIGHTPORTER_REDIS_URL", redis_url)
    assert "A cat." in processes.run("nightporter", "memory", "list").stdout
    assert processes.run("nightporter", "memory", "forget", cat.id).returncode == 0
    assert ids_known_to(*first) == ids_known_to(*second) == []
