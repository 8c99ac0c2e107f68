"""Wrong types are refused by name, what worked is let through, and public values pickle."""

import copy
import inspect
import pickle
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import neurowordle as nw
from neurowordle import rules, solvers, stages

WORDS = ("crane", "moist", "plank", "blank", "flank")
GAME = {"answers": WORDS, "guesses": WORDS}
BOARD = [("crane", "bbggb")]
FUNCTIONS = {
    f"{module.__name__}.{name}": value
    for module in (nw, rules, solvers, stages, import_module("neurowordle.genome"))
    for name in module.__all__
    if inspect.isroutine(value := getattr(module, name))
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_public_function_refuses_a_stray_object(name):
    function = FUNCTIONS[name]
    if inspect.isbuiltin(inspect.unwrap(function)):
        with pytest.raises(nw.InputError):
            function(object())
        return
    for parameter in inspect.signature(function).parameters:
        with pytest.raises(nw.InputError, match=f"^{parameter} must be .*, not <object"):
            function(**{parameter: object()})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nw.evaluate("evolved", answers=None), "answers must be text or a path or a list"),
        (lambda: nw.evaluate("buckets", hard="false"), "hard must be True or False, not 'false'"),
        (lambda: nw.play(None, "evolved"), "answer must be text, not None"),
        (lambda: nw.suggest("crane:bbggb", top=1.5), "top must be a whole number, not 1.5"),
        (lambda: nw.suggest("crane:bbggb", top=True), "top must be a whole number"),
        (lambda: nw.suggest([("crane",)]), "board must be"),
        (lambda: nw.Solver("optimal", seconds="3"), "seconds must be a number or None"),
        (lambda: nw.Solver("weighted", points=(1, 2)), "points must be"),
        (lambda: nw.Absurdle(**GAME).play(5), "guess must be text"),
        (lambda: nw.Model.load(None), "source must be"),
        (lambda: nw.WordleGrid(None), "None is not text"),
        (lambda: solvers.Puzzle(threads="2"), "threads must be"),
        (lambda: solvers.Heuristic("buckets", "original"), "puzzle must be a Puzzle"),
        (lambda: rules.candidates("crane:bbggb", WORDS), "board must be"),
        (lambda: rules.candidates(BOARD, [*WORDS * 3, 7]), "7 is not"),
    ],
)
def test_the_message_names_the_argument(call, message):
    with pytest.raises(nw.InputError, match=message):
        call()


def test_numpy_values_and_other_iterables_are_let_through():
    plain = nw.rank_openers("buckets", top=2, hard=True, **GAME)
    loose = {"answers": np.array(WORDS), "guesses": iter(WORDS)}
    assert nw.rank_openers("buckets", top=np.int64(2), hard=np.True_, **loose) == plain
    assert set(rules.candidates([list(BOARD[0])], set(WORDS))) == {"plank", "blank", "flank"}
    assert nw.play("plank", nw.Solver("weighted", points=(0, 1, 2)), hard=1, **GAME).won


def restored(value):
    return pickle.loads(pickle.dumps(value))


def test_functions_pickle():
    assert all(restored(function) is function for function in FUNCTIONS.values())


def test_results_pickle():
    puzzle = solvers.Puzzle(**GAME)
    values = [
        nw.evaluate("optimal", **GAME),
        nw.play("plank", "buckets", **GAME),
        nw.suggest(BOARD, **GAME),
        nw.review("plank", "crane plank", **GAME),
        nw.rank_openers("entropy", **GAME),
        nw.Solver("weighted", points=solvers.Points()),
        nw.select_device("cpu"),
        solvers.optimal(puzzle),
        solvers.shortest_absurdle_win(puzzle),
    ]
    assert restored(values) == values
    assert restored(nw.InputError("why")).args == ("why",)


@pytest.mark.parametrize("clone", [restored, copy.deepcopy])
def test_games_and_solvers_go_on_from_a_copy(clone, random_model):
    heuristic = solvers.Heuristic("weighted", solvers.Puzzle(**GAME, hard=True), points=(1, 2, 9))
    ranking = heuristic.rank(BOARD)
    assert clone(heuristic).rank(BOARD) == ranking
    assert clone(heuristic.puzzle).hard

    grid = nw.WordleGrid("plank")
    grid.play("crane")
    twin = clone(grid)
    twin.play("plank")
    assert (twin.is_won(), twin.board[:1], grid.board) == (True, BOARD, BOARD)

    game = nw.absurdle("crane", **GAME)
    assert clone(game).play("plank") == game.play("plank")
    assert np.array_equal(clone(random_model).genome, random_model.genome)


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="needs a place that root can't write")
@pytest.mark.parametrize("command", ["evaluate optimal --save-strategy", "report optimal --out"])
def test_a_read_only_place_is_refused_before_any_work(cli, monkeypatch, command):
    monkeypatch.setattr("neurowordle.players.solver.OptimalPlayer.play_all", pytest.fail)
    assert "can't save" in cli(*command.split(), "/proc/out.html").refusal()


@pytest.mark.parametrize("text", ["GYX_-", "Mo__.", "2 1 0 0 0", "🟩🟨⬛\ufe0f⬜⬜", "🟧🟦⬛⬛⬛"])
def test_every_function_reads_tiles_alike(text):
    assert nw.parse_tiles(text) == "gybbb"
    assert rules.candidates([("plums", text)], ["panel", "crane"]) == ("panel",)
    advice = nw.suggest([("plums", text)], answers=["panel"], guesses=["plums"])
    assert advice.board == (("plums", "gybbb"),)
