import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurowordle.system.formatting import percent


@pytest.mark.parametrize(
    ("share", "decimals", "text"),
    [
        (6020 / 6022, 1, "99.9%"),
        (1, 1, "100.0%"),
        (0, 1, "0.0%"),
        (1 / 6022, 1, "<0.1%"),
        (0.12345, 1, "12.3%"),
        (0.996, 0, "99%"),
        (0.004, 0, "<1%"),
    ],
)
def test_percent(share, decimals, text):
    assert percent(share, decimals) == text


@given(st.floats(0, 1), st.integers(0, 3))
def test_only_all_and_none_look_so(share, decimals):
    shown = float(percent(share, decimals).strip("<%"))
    assert (shown == 100, shown == 0) == (share == 1, share == 0)
    assert abs(shown - 100 * share) <= 1.001 * 10**-decimals
