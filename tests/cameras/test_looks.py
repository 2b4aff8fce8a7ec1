import itertools

from hypothesis import given
from hypothesis import strategies as st

from cameras.looks import LookPlan
from domain.video import Packet


@given(st.lists(st.integers(1, 150), min_size=1, max_size=12), st.sampled_from([10, 15, 25, 30]))
def test_whatever_the_keyframes_do_no_crossing_fits_between_two_looks(gops, rate_hz):
    flags, plan = [index == 0 for gop in gops for index in range(gop)], LookPlan()
    times_s = [it / rate_hz for it, flag in enumerate(flags) if plan.is_due(Packet(it / rate_hz, b"", flag))]
    assert all(later - earlier <= 1.5 + 1e-6 for earlier, later in itertools.pairwise([0, *times_s]))


def test_the_end_of_a_steady_gop_is_never_looked_at():
    plan = LookPlan()
    due = [it % 50 for it in range(500) if plan.is_due(Packet(it / 25, b"", it % 50 == 0)) and it >= 50]
    assert set(due) == {0, 17}
