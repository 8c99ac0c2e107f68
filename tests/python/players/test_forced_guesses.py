"""`opener="a,b,..."` for every kind of player."""

import json
from functools import cache

import pytest

import neurowordle as nw
import oracle
from neurowordle import solvers
from neurowordle.players.solver import SOLVERS

WORDS = ("crane", "moist", "plank", "blank", "flank", "clank", "hoist", "joist", "foist", "crank")
GAME = {"answers": WORDS, "guesses": ("fuzzy", "salet"), "device": "cpu"}
OPENERS = ("crane,moist", "fuzzy,salet,blank", "crane,crane")


def first_candidate(board, candidates):
    return candidates[0]


def forced_part(opener, answer):
    words = tuple(opener.split(","))
    return words[: words.index(answer) + 1] if answer in words else words


@pytest.mark.parametrize("player", [*SOLVERS, first_candidate])
def test_every_game_begins_with_the_forced_guesses(player):
    for opener in OPENERS:
        strategy = nw.evaluate(player, opener=opener, **GAME).strategy
        assert list(strategy) == sorted(WORDS)
        for answer, guesses in strategy.items():
            assert guesses[: opener.count(",") + 1] == forced_part(opener, answer)
            assert guesses[-1] == answer or len(guesses) == 6
        assert nw.play("joist", player, opener=opener, **GAME).guesses == strategy["joist"]


def test_a_heuristic_goes_on_as_it_would_from_that_board():
    heuristic = solvers.Heuristic("entropy", solvers.Puzzle(WORDS, GAME["guesses"]))
    for answer, guesses in nw.evaluate("entropy", opener="fuzzy,salet", **GAME).strategy.items():
        board = [(guess, oracle.tiles_for(guess, answer)) for guess in guesses]
        assert guesses[2:] == tuple(heuristic.choose(board[:n]) for n in range(2, len(board)))


@pytest.mark.parametrize("opener", OPENERS)
def test_optimal_finds_the_least_total_after_them(opener):
    forced = opener.split(",")

    @cache
    def least(answers, turn):
        if turn == 6:
            return float("inf")
        totals = []
        for guess in forced[turn : turn + 1] or (*WORDS, *GAME["guesses"]):
            buckets = {}
            for answer in answers - {guess}:
                buckets.setdefault(oracle.tiles_for(guess, answer), set()).add(answer)
            totals.append(sum(least(frozenset(left), turn + 1) for left in buckets.values()))
        return len(answers) + min(totals)

    evaluation = nw.evaluate("optimal", opener=opener, **GAME)
    assert evaluation.total_guesses == least(frozenset(WORDS), 0)
    assert evaluation.solution.openers == ((opener, evaluation.total_guesses, True),)
    assert (evaluation.solution.proven, evaluation.solution.exhaustive) == (True, False)


def test_a_network_plays_forced_words_outside_its_actions(device, evolved):
    game = nw.play("cigar", evolved, opener="SALET, Courd", device=device)
    board = [(guess, oracle.tiles_for(guess, "cigar")) for guess in game.guesses]
    assert game.guesses[:2] == ("salet", "courd")
    scores = oracle.Network(evolved.tensors, evolved.actions).scores(board[:2], "repeat")
    assert game.guesses[2] == evolved.actions[scores.argmax()]


def test_six_forced_guesses_leave_the_player_none():
    opener = ",".join(WORDS[:6])
    for player in ("evolved", "buckets", first_candidate):
        assert nw.evaluate(player, opener=opener, **GAME).histogram == (1, 1, 1, 1, 1, 1, 4)
    with pytest.raises(nw.InputError, match="no strategy that opens with CRANE,MOIST"):
        nw.evaluate("optimal", opener=opener, **GAME)


def test_the_commands_force_them_and_a_saved_strategy_replays(cli, tmp_path):
    (answers := tmp_path / "answers.txt").write_text("\n".join(WORDS))
    flags = ("--answers", answers, "--opener", "salet,moist", "--json")
    made = cli("evaluate", "buckets", *flags, "--save-strategy", tmp_path / "tree.txt")
    replayed = cli("evaluate", tmp_path / "tree.txt", *flags)
    assert json.loads(made.out)["histogram"] == json.loads(replayed.out)["histogram"]
    played = cli("play", "moist", "--player", "buckets", *flags)
    assert json.loads(played.out)["guesses"] == ["salet", "moist"]


def test_a_forced_guess_that_breaks_hard_mode_is_named():
    cause = "'moist' breaks hard mode when the answer is 'plank'"
    with pytest.raises(nw.InputError, match=cause):
        nw.evaluate("buckets", opener="crane,moist", hard=True, **GAME)
    with pytest.warns(nw.InputWarning, match=cause):
        nw.evaluate("evolved", opener="crane,moist", hard=True, **GAME)
    assert nw.play("hoist", "buckets", opener="crane,moist", hard=True, **GAME).won


@pytest.mark.parametrize(
    ("opener", "cause"),
    [
        ("crane,zzzzz", "'zzzzz' is not a legal guess"),
        ("crane,four", "'four' is not a word"),
        (",", "',' is not a word"),
        (",".join(WORDS[:7]), "7 guesses"),
    ],
)
def test_a_bad_opener_is_refused(opener, cause):
    with pytest.raises(nw.InputError, match=cause):
        nw.evaluate("buckets", opener=opener, **GAME)
