"""Following a file of metrics gives what reading it afresh gives."""

import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from neurowordle.reporting.history import HistoryReader, latest_history

VALUES = st.none() | st.floats() | st.integers(-(10**400), 10**400) | st.text(max_size=2)
LINES = st.lists(st.dictionaries(st.sampled_from(["wins", "loss"]), VALUES), max_size=6)


def plain_column(lines, name):
    values = [line.get(name) for line in lines]
    return [float(v) if type(v) in (int, float) and abs(v) < 1e15 else np.nan for v in values]


@settings(max_examples=20)
@given(st.lists(st.tuples(LINES, st.lists(st.integers(0, 300), max_size=3)), max_size=3))
def test_a_file_may_grow_by_any_pieces_and_be_replaced(tmp_path_factory, versions):
    path = tmp_path_factory.getbasetemp() / "followed.jsonl"
    reader = HistoryReader(path)
    for version, (values, cuts) in enumerate(versions):
        lines = [{"generation": 10 * version + at} | line for at, line in enumerate(values)]
        text = "".join(json.dumps(line) + "\n" for line in lines)
        for cut in [*sorted(cuts), len(text)]:
            path.write_text(text[:cut])
            history = reader.read()
            whole = lines[: text[: cut + 1].count("\n")]
            for name in ("generation", "wins", "loss"):
                np.testing.assert_array_equal(history[name], plain_column(whole, name))
            assert latest_history(path).last("generation") == history.last("generation")
        assert reader.damaged_line is None


def test_a_damaged_line_is_named_and_left_out(tmp_path):
    path = tmp_path / "metrics.jsonl"
    path.write_text(
        '{"generation": 1}\n\n{"generation": 2}, {"generation": 3}\n{"generation": 4}\n'
    )
    reader = HistoryReader(path)
    assert (reader.read()["generation"].tolist(), reader.damaged_line) == ([1, 4], 3)
