"""Start boards, limits and figures by turn, from Python. tests/cpp checks many more mixes."""

import pickle
from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import depth_limit
import neurowordle as nw
import oracle
from neurowordle.genome import segment_sigmas, tensor_views


def relatives(model, device="cpu", size=3, **options):
    """Slot 0 is the model, and its actions are the answers."""
    population = nw.Population(size, model.actions, model.actions, device=device, **options)
    population.write([0], [model.genome])
    population.breed(range(1, size), [[0]] * (size - 1), sigma=segment_sigmas(0.3, 0.3))
    return population


def test_games_from_start_boards_match_the_oracle(backend, evolved):
    words = evolved.actions
    answers = [5, 5, 5, 900, 900, 2000, 77]
    starts = [[], ["salet"], ["crane", "sloth"], ["salet"], [], ["xylyl"] * 5, ["pious", "lymph"]]
    results = relatives(evolved, backend, 2).evaluate(
        [0],
        answers,
        starts=starts,
        opener="pious,lymph",
        own_turns=2,
        by_turn=True,
        keep_games=True,
    )

    network = oracle.Network(tensor_views(evolved.genome), words)
    games, wins, inconsistent, log_rank = np.zeros((4, 6))
    for game, (answer, start) in enumerate(zip(answers, starts, strict=True)):
        board = [(w, oracle.tiles_for(w, words[answer])) for w in start or ["pious", "lymph"]]
        for turn in range(len(board), min(len(board) + 2, 6)):
            scores = network.scores(board, "repeat")
            assert results.games.actions[0, game, turn] == scores.argmax()
            guess = words[scores.argmax()]
            games[turn] += 1
            wins[turn] += guess == words[answer]
            inconsistent[turn] += not oracle.allows("consistent", guess, board)
            log_rank[turn] += np.log1p((scores > scores[answer]).sum())
            board.append((guess, oracle.tiles_for(guess, words[answer])))
            if guess == words[answer]:
                break
        assert (results.games.actions[0, game] != -1).sum() == len(board)
    figures = results.by_turn
    assert_array_equal(figures.games[0], games)
    assert_array_equal(figures.wins[0], wins)
    assert_array_equal(figures.inconsistent[0], inconsistent)
    assert_allclose(figures.log_rank[0], log_rank, rtol=0.01)  # near ties may move a rank


def test_every_way_to_write_a_start_board_gives_the_same(device, evolved):
    population = relatives(evolved, device)
    crane, sloth, cigar = map(evolved.actions.index, ["crane", "sloth", "cigar"])
    grid = nw.WordleGrid("cigar")
    grid.play("crane")
    indices = np.array([[crane, sloth], [-1, -1], [crane, -1]])
    first, *others = (
        asdict(population.evaluate(answers=[cigar] * 3, starts=starts, by_turn=True))
        for starts in (
            indices,
            indices.astype(np.int16).tolist(),
            np.broadcast_to(indices, (3, 3, 2)),
            ["CRANE, sloth", "", "crane:gyybb"],
            [["crane", "sloth"], None, grid.board],
            [[("Crane", "Moo__"), ["sloth", "⬛⬛⬛⬛⬛"]], (), [crane]],
        )
    )
    assert_array_equal(first["by_turn"]["games"][0, :3], [1, 2, 3])
    for other in others:
        assert_equal(other, first)


def test_a_limit_keeps_the_shaping_of_the_turns_that_are_played(device, evolved):
    population, answers = relatives(evolved, device), np.arange(0, 2315, 9)
    whole = population.evaluate(answers=answers, by_turn=True)
    cut = population.evaluate(answers=answers, depth=3, shaping=True)
    assert_array_equal(cut.wins, whole.by_turn.wins[:, :3].sum(axis=1))
    assert_array_equal(cut.stopped[:, 2], len(answers) - cut.wins)
    assert_allclose(cut.log_rank, whole.by_turn.log_rank[:, :3].sum(axis=1), rtol=1e-5)

    splits = nw.graded_fitness(cut, split_weights=(7, 5, 3, 2)) - nw.graded_fitness(cut)
    expected = whole.by_turn.unsplit[:, 1:3] @ [7, 5] / len(answers)
    assert expected.min() > 0
    assert_allclose(splits, expected, rtol=1e-5)


def test_each_genome_may_have_an_opener_of_its_own_length(device, evolved):
    population, openers = relatives(evolved, device), ["crane,sloth", None, " moist"]
    together = population.evaluate(answers=[5, 900], opener=openers, keep_games=True)
    for slot, opener in enumerate(openers):
        alone = population.evaluate([slot], [5, 900], opener=opener, keep_games=True)
        assert_equal(asdict(together.part(slot)), asdict(alone))
    assert_array_equal(together.opener[::2], [evolved.actions.index(w) for w in ("crane", "moist")])


def test_results_split_and_join_by_genome(device, random_model):
    population = relatives(random_model, device)
    options = {"opener": "crane,sloth", "depth": 4, "by_turn": True, "keep_games": True}
    whole = population.evaluate(**options)
    parts = [population.evaluate(slots, **options) for slots in ([0], [1, 2])]
    assert_equal(asdict(nw.Results.join(pickle.loads(pickle.dumps(parts)))), asdict(whole))
    assert_equal(asdict(whole.part(slice(1, 3))), asdict(parts[1]))
    assert_equal(asdict(whole.part(0)), asdict(parts[0]))
    bare = population.evaluate()
    assert (whole.has_shaping, bare.has_shaping, bare.by_turn) == (True, False, None)
    with pytest.raises(nw.InputError, match="alike"):
        nw.Results.join([whole, bare])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"starts": [[], ["zzzzz"]]}, "game 1 is illegal: 'zzzzz' is not a legal guess"),
        ({"starts": [[], ["four"]]}, "game 1 is illegal: 'four' is not a word"),
        ({"starts": [[], [("crane", "gg")]]}, "game 1 is illegal: 'gg' is not five tiles"),
        ({"starts": [[], [2.5]]}, "game 1 is illegal: 2.5 is not a word"),
        ({"starts": [[], 1]}, "game 1 is illegal: 1 is not a list"),
        ({"starts": [[], "crane,sloth"], "mask": "hard"}, r"\(crane,sloth\) is illegal.*hard mode"),
        ({"starts": np.array([[-1], [3]])}, "game 1 is illegal: 3 is not one of the 3 actions"),
        ({"starts": [[], ["crane", "cigar"]]}, r"game 1 \(crane,cigar\) is finished"),
        ({"starts": [[], [("cigar", "ggggg")]]}, "game 1 .* is finished"),
        ({"starts": [[], ["crane"] * 6]}, "game 1 .* is finished"),
        ({"starts": [[], ["crane"] * 2], "depth": 2}, "game 1 .* is finished"),
        ({"starts": [[], [("crane", "bbbbb")]]}, "game 1 is at odds with its answer.*gyybb"),
        ({"starts": ["", "crane:bbbbb"]}, "game 1 is at odds with its answer"),
        ({"starts": "crane"}, "one board for each of the 2 games"),
        ({"starts": np.array([1, 1])}, r"\[games, rows\]"),
        ({"starts": np.ones((2, 1))}, "must be integers"),
        ({"opener": ",".join(["crane"] * 7)}, "from 1 to 6 guesses"),
        ({"opener": ""}, "five letters"),
        ({"opener": 5}, "opener must be text"),
        ({"action_count": "all"}, "action_count must be a whole number"),
        ({"depth": 7}, "depth must be from 1 to 6"),
        ({"own_turns": 0}, "own_turns must be from 1 to 6"),
    ],
)
def test_bad_starts_and_limits_are_refused_by_name(options, cause):
    population = nw.Population(1, ["cigar"], ["cigar", "crane", "sloth"], device="cpu")
    with pytest.raises(nw.InputError, match=cause):
        population.evaluate(answers=[0, 0], **options)


def test_the_legal_words_of_a_start_board_can_be_set():
    population = nw.Population(1, ["cigar"], ["cigar"], guesses=["zzzzz"], device="cpu")
    games = population.evaluate(starts=["zzzzz"], keep_games=True).games
    assert_array_equal(games.actions[0, 0, :3], [-2, 0, -1])


def test_the_benchmark_sets_each_variant_beside_whole_games(monkeypatch):
    """The clock moves by a second for each row that an evaluation may play."""
    clock = [0]

    def evaluate(population, genomes, answers, **options):
        real(population, genomes, answers, **options)
        clock[0] += options.get("depth", 6)

    real = nw.Population.evaluate
    monkeypatch.setattr(nw.Population, "evaluate", evaluate)
    monkeypatch.setattr(depth_limit, "perf_counter", lambda: clock[0])
    rows = list(depth_limit.table(nw.select_device("cpu"), genomes=1, rounds=1))
    assert "| `depth=2` | 2000.000 | 3.00 | 2000.000 | 3.00 |" in rows
