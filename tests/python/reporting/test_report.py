"""What the page says. web/test_browser.py has how it behaves."""

import re
import shutil

import pytest
from markupsafe import Markup

import neurowordle as nw
from neurowordle.reporting.tree import count_slips, decision_tree
from oracle import Network, tiles_for
from sample_runs import MARKUP, add_map, charts_of, full_of_markup, reports, sweep_of, text_of

WORDS = nw.load_answers()[::40]
WINS, LOSSES = "Is it learning to win?", "How much work do the last losses take?"
RUN_CHARTS = {WINS, LOSSES, "How many guesses does a game take?", "How fast does it run?"}
GA_CHARTS = RUN_CHARTS | {
    "Is there anything to choose between its networks?",
    "Is the population still varied?",
}


@pytest.fixture
def page(tmp_path):
    return lambda *sources, **options: nw.report(
        sources, tmp_path / "r.html", **options
    ).read_text()


def test_a_run_shows_its_training_its_games_and_its_network(page, real_run):
    html, lists = page(real_run), {"answers": real_run / "answers.txt"}
    best, optimum = (
        nw.evaluate(real_run / "best.safetensors", **lists),
        nw.evaluate("optimal", **lists),
    )
    assert charts_of(html).keys() == GA_CHARTS
    text = text_of(html)
    assert f"{best.wins} of 30 won" in text
    assert f"the optimum, {optimum.total_guesses} guesses" in text
    for label, own, least in zip(
        [*"123456", "lost"], best.histogram, optimum.histogram, strict=True
    ):
        assert f" {label} {own} {least} " in text[text.index("How many guesses does it need?") :]
    assert all(word.upper() in text for word in best.lost)
    assert "Unfinished" not in text


@pytest.mark.slow
def test_a_run_that_is_going_can_be_shown_after_any_generation(page, tmp_path):
    texts = []
    settings = nw.Settings(sample=20, generations=2, population=8, check_every=1)
    folder = tmp_path / "going"
    nw.evolve(folder, settings, device="cpu", on_progress=lambda _: texts.append(page(folder)))
    assert ["Unfinished" in text for text in texts] == [True, True, False]


def test_a_half_written_line_and_a_missing_network_are_no_obstacle(page, run_with):
    folder = run_with(reports(3))
    with (folder / "metrics.jsonl").open("a") as file:
        file.write('{"generation": 4, "ga')
    (folder / "best.safetensors").unlink()
    text = text_of(page(folder))
    assert "3 generations and 3,000 games" in text
    assert "no network yet" in text


def test_keys_may_be_absent_or_unknown(page, run_with):
    least = ("generation", "games", "seconds", "wins", "mean_guesses")
    rows = [{name: row[name] for name in least} for row in reports(20)]
    rows[5] |= {
        "loss": 3,
        "island_wins": "?",
        "notes": {"any": ["shape"]},
        "fitness": None,
        "sigma": "high",
    }
    assert charts_of(page(run_with(rows, algorithm="other"))).keys() == RUN_CHARTS | {
        "How does loss change?"
    }


def test_absent_and_diverging_figures_are_left_out(page, run_with):
    losses = [1, 1.7e308, -1.7e308, 10**400, float("nan")]
    html = page(run_with({"generation": at, "loss": loss} for at, loss in enumerate(losses, 1)))
    assert charts_of(html).keys() == {"How does loss change?"}
    assert " 5 generations. " in text_of(html)


def test_islands_and_held_out_answers(page, tmp_path):
    settings = nw.Settings(
        sample=30,
        held_out=0.2,
        openers=("fuzzy", "salet"),
        population=8,
        generations=8,
        check_every=1,
    )
    best = nw.evolve(tmp_path / "race", settings, device="cpu")
    html = page(tmp_path / "race")
    assert charts_of(html).keys() == GA_CHARTS | {"Which island leads?"}
    assert f"<dd>{best.opener.upper()}</dd>" in html
    assert f"<dd>{best.mean_guesses:.4f}</dd>" in html
    assert "of the 6 that it never trained on" in html
    names = [curve["name"] for curve in charts_of(html)[WINS]["curves"]]
    assert names[:3] == ["training answers", "held-out answers", "random first guesses"]


def test_the_optimum_has_the_runs_own_guesses(page, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("batch catch hatch latch match patch")
    lists = {"answers": str(words), "guesses": str(words)}
    nw.evolve(tmp_path / "own", nw.Settings(**lists, population=8, generations=1), device="cpu")
    assert "the optimum, 21 guesses" in text_of(page(tmp_path / "own"))
    words.unlink()
    with pytest.warns(nw.InputWarning, match="words.txt, are not here"):
        page(tmp_path / "own")


def test_an_evolution_strategys_run(page, tmp_path):
    settings = nw.Settings(algorithm="es", sample=30, population=8, generations=8, check_every=1)
    nw.evolve(tmp_path / "es", settings, device="cpu")
    assert charts_of(page(tmp_path / "es")).keys() == GA_CHARTS


def test_runs_are_laid_over_each_other(page, real_run, run_with):
    html = page(real_run, run_with(reports(20), population=99))
    curves = charts_of(html)["Which learns to win sooner?"]["curves"]
    assert [curve["colour"] for curve in curves] == [0, 1]
    assert curves[1]["x"] == [1000 * at for at in range(1, 21)]
    assert re.search(r"population \S+real: 8 \S+run: 99", text_of(html))
    assert "games differ" not in html


def test_runs_on_different_answers_are_compared_by_shares(page, run_with):
    """The first loses fewer answers, but more of its own."""
    folders = [run_with([{"generation": 1, "games": 9, "wins": n}], str(n)) for n in (5, 23)]
    (folders[0] / "answers.txt").write_text("\n".join(WORDS[:10]))
    for folder in folders:
        (folder / "best.safetensors").unlink()
    html = page(*folders)
    lost = [curve["y"][0] for curve in charts_of(html)[LOSSES]["curves"]]
    assert lost == pytest.approx([5 / 10, 7 / 30])
    assert "The games differ" in html


def test_a_sweep_is_drawn_as_bands_over_its_seeds(page, real_run, tmp_path):
    html = page(sweep_of(real_run, tmp_path / "sweep"))
    high, low = charts_of(html)["Which learns to win sooner?"]["curves"]
    assert [high[edge][-1] for edge in ("low", "y", "high")] == pytest.approx([1 / 3, 2 / 3, 1])
    assert "games differ" not in html  # the run that failed has no list of answers
    assert (low["y"][-1], "low" in low) == (0.1, False)
    assert "high 3 of 3 66.7% ± 33 4.000 ± 0 low 1 of 3 Failed 10.0% 4.000" in text_of(html)


def test_the_map_of_elites_has_each_cell_in_its_place(page, run_with):
    add_map(folder := run_with(reports(3, coverage=lambda done: done / 2)))
    html = page(folder)
    cells = re.findall(r"grid-area:(\d)/(\d);--size:([\d.]+)", html)
    assert cells == [("1", "1", "1.00"), ("2", "2", "0.75"), ("3", "3", "0.50")]
    assert "Across, “opener”: all about opener. Up, “fit”: all about fit." in text_of(html)
    assert charts_of(html)["How many kinds of player has it found?"]["curves"][0]["y"][-1] == 0.5


def test_findings_that_need_no_trend_are_shown_for_a_short_run(page, run_with):
    rows = reports(6, held_out_games=lambda _: 10, held_out_wins=lambda _: 1)
    text = text_of(page(run_with(rows, generations=6)))
    assert "It learns its answers by heart" in text
    assert "Too early" not in text


def test_a_solvers_game_may_have_other_words_and_weights(page):
    answers = {"straße": 6, "größer": 1, "müssen": 1}
    html, result = page("buckets", answers=answers), nw.evaluate("buckets", answers=answers)
    assert f"by its weight {result.expected_guesses:.4f}" in text_of(html)
    assert "STRAßE: S green, T green, R green, A green, ß green, E green" in html


def test_a_forced_opener_is_called_so(page, random_model):
    forced = text_of(page(random_model, answers=random_model.actions, opener="salet"))
    assert "The opener SALET was forced on it" in forced
    assert "forced" not in text_of(page(random_model, answers=random_model.actions))


def test_a_short_run_says_that_its_opener_was_forced(page, run_with):
    text = text_of(page(run_with(reports(2), opener="salet")))
    assert "The run's settings forced SALET" in text


def test_a_runs_own_scores_are_not_credited_to_another_mask(page, run_with):
    folder = run_with(reports(2, held_out_games=lambda _: 7, held_out_wins=lambda _: 2))
    own, other = text_of(page(folder)), text_of(page(folder, mask="consistent"))
    for claim in ("2 of 7 won", "it wins 2 of 7 (28.6%). Passing takes 90%."):
        assert claim in own
        assert claim not in other


def test_each_stage_of_a_recipe_is_judged_on_its_own_answers(page, run_with, tmp_path):
    (recipe := tmp_path / "grow.toml").write_text(
        "[[stage]]\nsample = 5\ngenerations = 1\n[[stage]]\nsample = 30\ngenerations = 1\n"
    )
    nw.evolve(folder := tmp_path / "grown", nw.Settings(recipe=recipe, population=8), device="cpu")
    first, second = (nw.evaluate(folder / "stages" / stage) for stage in "12")
    shares = charts_of(page(folder))[WINS]["curves"][0]["y"]
    assert shares == pytest.approx([first.wins / 5, second.wins / 30], abs=1e-6)

    rows = reports(
        40,
        stage=lambda done: 1 + (done > 0.5),
        mean_guesses=lambda done: 7 - 2 * done if done > 0.5 else 2,
    )
    assert "In stage 2, the best mean fell from 5.950 to 5.000" in text_of(page(run_with(rows)))


def test_a_comparison_draws_a_metric_of_any_name(page, run_with):
    folders = [run_with(reports(3, nowcast=float), name) for name in "ab"]
    assert len(charts_of(page(*folders))["How does nowcast change?"]["curves"]) == 2


def test_both_optima_are_named_when_the_network_has_fewer_words(page, real_run):
    words = real_run / "answers.txt"
    wide = nw.evaluate("optimal", answers=words).total_guesses
    narrow = nw.evaluate("optimal", answers=words, guesses=words).total_guesses
    text = text_of(page(real_run))
    assert re.search(f"the optimum, {wide} guesses .* all 12,972 legal guesses", text)
    assert f"only 30 words. With just those, the optimum is {narrow} guesses" in text


@pytest.mark.slow
def test_a_strong_network_shows_every_loss_and_its_rare_slips(page, monkeypatch):
    monkeypatch.setattr("neurowordle.reporting.page.SECONDS_FOR_OPTIMA", 0)
    html = page("evolved")
    cells = re.findall(r'title="([\d,]+) of [\d,]+ guesses">(.*?)<', html)
    assert all((count == "0") == (shown == "0") for count, shown in cells)
    assert "&lt;1" in dict(cells).values()
    learned, _, unlearned = text_of(html).partition("What has it not learned?")
    assert "Winning its games" in learned
    assert "Taking over a game" in unlearned

    lost = nw.evaluate("reinforced", mask="consistent").lost
    text = text_of(page("reinforced", mask="consistent"))
    assert f"All {len(lost)} lost words {' '.join(lost).upper()}" in text
    assert "Using the colours" not in text  # the mask does that


@pytest.mark.parametrize(
    ("changes", "troubles"),
    [
        ({}, []),
        ({"mean_guesses": lambda done: max(7 - 6 * done, 4.5)}, ["Stalled"]),
        ({"mean_guesses": lambda done: 4 + 4 * abs(done - 0.25)}, ["Stalled"]),
        ({"mean_guesses": lambda _: 7, "wins": lambda _: None}, ["Stalled"]),
        ({"mean_guesses": lambda _: 7, "wins": lambda _: 1}, ["Never took off"]),
        ({"fitness_quartiles": lambda _: [10, 10, 10.001]}, ["Fitness has no spread"]),
        ({"fitness_quartiles": lambda _: [10, 11, None]}, ["Genomes overflow"]),
        ({"diversity": lambda done: 0.001**done}, ["Diversity collapsed"]),
        ({"current_mean_guesses": lambda _: 6}, ["Gains don't hold"]),
        ({"opener": lambda _: "fuzzy"}, ["Held to a weak opener"]),
        (
            {"held_out_games": lambda _: 10, "held_out_wins": lambda _: 2},
            ["It learns its answers by heart"],
        ),
        ({"held_out_games": lambda _: 10, "held_out_wins": lambda _: 9}, []),
        (
            {"forced_games": lambda _: 10, "forced_wins": lambda _: 2},
            ["It depends on its own opener"],
        ),
        ({"seconds": lambda done: done**3}, ["Slowed down"]),
    ],
)
def test_the_findings_name_what_went_wrong(page, run_with, changes, troubles):
    folder = run_with(reports(40, **changes))
    (folder / "best.safetensors").unlink()
    found = re.findall(r'class="trouble"><b>(.*?)\.</b>', page(folder))
    assert [Markup(title).unescape() for title in found] == troubles


@pytest.mark.parametrize("algorithm", ["imitate", "reinforce"])
def test_a_run_by_gradients_is_not_told_of_a_population(page, run_with, algorithm):
    keys = ("generation", "wins", "mean_guesses")
    rows = [{key: row[key] for key in keys} for row in reports(40)]
    behind = [row | {"current_wins": 1, "current_mean_guesses": 6} for row in rows]
    html = page(run_with(behind, algorithm=algorithm, batch=4))
    text = Markup(html[html.index('id="training"') :].partition("</section>")[0]).striptags()
    assert "Lower the learning rate" in text
    assert "A small batch" in text
    assert not re.search("population|centre|genome|sigma|mutation", text)


@pytest.mark.slow
def test_a_hundred_thousand_generations_make_a_small_page(page, run_with, answers):
    noisy = {"fitness": lambda done: hash(done) % 97, "opener": lambda d: answers[hash(d) % 2315]}
    folder = run_with(reports(100_000, **noisy))
    nw.Model.load("evolved").save(folder / "best.safetensors")
    (folder / "answers.txt").unlink()
    html = page(folder)
    assert "100,000 generations" in html
    assert "2,315 won" in html
    assert len(html.encode()) < 5e6


def test_letter_preferences_are_the_policy_vectors(page, random_model):
    answers, network = random_model.actions, Network(random_model.tensors, random_model.actions)
    html = page(random_model, answers=answers, game=answers[3])
    moves = nw.play(answers[3], random_model, answers=answers).guesses
    board = [(guess, tiles_for(guess, answers[3])) for guess in moves]
    expected = [value for turn in range(len(board)) for value in network.policy(board[:turn])[:26]]
    shown = [float(value) for value in re.findall(r'title="[A-Z] (.*?)"', html)]
    assert shown == pytest.approx(expected, rel=0.01)


def test_the_tree_holds_every_game():
    result = nw.evaluate(lambda board, remaining: WORDS[len(board)], answers=WORDS)
    tree = decision_tree(result.strategy)
    assert (tree.total, tree.lost) == (result.total_guesses, len(WORDS) - 6)
    for answer, moves in result.strategy.items():
        assert tuple(n.guess for n in tree.walk() if n.guess and answer in n.answers) == moves


@pytest.mark.parametrize(
    ("second", "slips"),
    [
        ("cigar", set()),
        ("cymar", {"last"}),
        ("radio", {"any", "last", "green"}),
        ("curly", {"any", "last", "missing"}),
        ("chair", {"any", "last", "stuck"}),
        ("cedar", {"any", "last", "grey"}),
    ],
)
def test_each_way_to_ignore_a_clue(second, slips):
    counts = count_slips(decision_tree({"cigar": ("crane", second)}))[2]
    assert counts.keys() - {"guesses"} == slips


def test_markup_stays_text_in_the_terminal(cli, real_run, tmp_path):
    folder, markup = full_of_markup(real_run, tmp_path), MARKUP
    written = cli("report", folder, "--out", folder / "report.html")
    advice = cli("suggest", "crane:bbbgg", "--player", folder / "best.safetensors")
    assert (written.status, advice.status) == (0, 0)
    assert rf"{markup}\x1b[2J" in written.err
    assert f"method {markup}" in advice.out
    assert "\x1b" not in written.err + advice.out + advice.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("empty --out old.html", "empty holds no run"),
        ("absent --out old.html", "'absent' is not a file"),
        ("broken --out old.html", "metrics.jsonl, line 2: it is not a JSON object"),
        ("run --out run/metrics.jsonl", "would overwrite an input"),
        ("run/best.safetensors --out run/best.safetensors", "would overwrite an input"),
        ("run --out page.pdf", "a report is an HTML page"),
        ("run --out absent/new.html", "in an existing folder"),
        ("run --out old.html --game zonal", "'zonal' is not among the answers"),
        (
            "run" + " buckets" * 3 + " --answers run/answers.txt --out old.html --game zonal",
            "none is",
        ),
        ("buckets --out old.html --game cigar", "is shown for networks"),
    ],
)
def test_bad_input_changes_nothing(cli, run_with, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    broken = shutil.copytree(run_with(reports(3)), tmp_path / "broken")
    (broken / "metrics.jsonl").write_text('{"generation": 1}\noops\n')
    (tmp_path / "empty").mkdir()
    (tmp_path / "old.html").write_text("an earlier report")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert cause in cli("report", *arguments.split()).refusal()
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
