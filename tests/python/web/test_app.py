"""What the app answers, and what it refuses. test_browser.py has how its screens behave."""

import json
import os
import re
import shutil
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest

import neurowordle as nw
from oracle import Network, tiles_for
from sample_runs import charts_of, copy_of, reports, sweep_of, text_of

SMALL = {"sample": 20, "population": 8, "check_every": 1}


def state_of(app, name):
    return re.search(rf"runs/{name} (\w+)", app.text("runs"))[1]


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {}, 200),
        ("GET", {"Host": "localhost:9000"}, 200),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("GET", {"Host": "example.test"}, 400),
        ("GET", {"Host": "localhost.example.test"}, 400),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ("GET", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ("POST", {"Origin": "http://example.test"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("DELETE", {}, 405),
    ],
)
def test_only_its_own_pages_may_ask(app, method, headers, status):
    response = app.send("/", method, headers)
    assert (app.address.hostname, response.status) == ("127.0.0.1", status)
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_requests_have_limits(app):
    assert app.send("/parts/advice?board=" + "a" * 9000).status == 414
    assert "from 1 to 12 runs" in app.text("training", name=range(13))


def test_nothing_outside_the_folders_is_served(app, root, real_run):
    outside = copy_of(real_run, root.parent / "outside", [{"generation": 4242}], hidden=4242)
    (root / "link").symlink_to(outside)
    for name in ("metrics.jsonl", "settings.json", "answers.txt", "best.safetensors"):
        folder = copy_of(real_run, root / f"linked-{name}", reports(2))
        (folder / name).unlink()
        (folder / name).symlink_to(outside / name)
        assert "leads out of the folders" in app.text("training", name=f"runs/linked-{name}")
        assert "leads out of the folders" in app.text("play", player=f"run:runs/linked-{name}")
    (root / "stray").mkdir()
    cases = [{"name": "stray", "folders": ["../../outside"]}]
    (root / "stray/sweep.json").write_text(json.dumps({"cases": cases}))
    assert "outside the sweep" in app.text("training", name="runs/stray")

    for name in ("runs/link", "runs/../outside", "../outside", outside):
        assert "no run named" in app.text("training", name=name)
    assert "no player named" in app.text("play", player=outside / "best.safetensors")
    assert "must be one of" in app.text("advice", answers=outside / "answers.txt")
    assert "not followed: runs/link" in app.text("runs")
    assert "4,242" not in app.text("runs")
    for path in ("/static/../routes.py", "/shared/%2e%2e/page.py", "/runs/link/settings.json"):
        assert app.send(path).status == 404


def test_a_runs_code_and_outside_files_are_never_opened(app, root, real_run, monkeypatch):
    (root.parent / "own_code.py").write_text("def play(*_): ...")
    monkeypatch.syspath_prepend(root.parent)
    named = dict.fromkeys(["algorithm", "fitness", "teacher"], "own_code:play")
    copy_of(real_run, root / "own", reports(2), guesses=str(root.parent / "own_code.py"), **named)
    assert "own_code:play" in app.text("training", name="runs/own")
    assert "What has it learned?" in app.text("network", name="runs/own")
    assert "no player named" in app.text("play", player="own_code:play")
    assert "own_code" not in sys.modules


def test_a_run_shows_its_state(app, root):
    states = []

    def stop_at_three(progress):
        states.append(state_of(app, "states"))
        if progress.generation == 3:
            raise KeyboardInterrupt

    settings = nw.Settings(**SMALL, generations=5)
    with pytest.raises(KeyboardInterrupt):
        nw.evolve(root / "states", settings, device="cpu", on_progress=stop_at_three)
    assert (set(states), state_of(app, "states")) == ({"Running"}, "Stopped")
    with (root / "states/metrics.jsonl").open("a") as file:  # as a killed run leaves it
        file.write('{"generation": 4, "seconds": 1000}\n')
    assert state_of(app, "states") == "Crashed"
    assert "4 generations" in app.text("training", name="runs/states")
    nw.resume(root / "states", device="cpu")
    assert state_of(app, "states") == "Finished"
    wins = charts_of(app.html("training", name="runs/states"))["Is it learning to win?"]
    assert wins["curves"][0]["x"] == [1, 2, 3, 4, 5]


def test_a_recipe_is_one_run_until_its_last_stage_ends(app, root, tmp_path):
    (recipe := tmp_path / "two.toml").write_text("[[stage]]\ngenerations = 2\n" * 2)

    def stop_in_the_second(progress):
        if progress.generation == 3:
            raise KeyboardInterrupt

    settings = nw.Settings(**SMALL, recipe=recipe)
    with pytest.raises(KeyboardInterrupt):
        nw.evolve(root / "recipe", settings, device="cpu", on_progress=stop_in_the_second)
    assert "runs/recipe Stopped 75%" in app.text("runs")
    assert "stages" not in app.text("runs")
    nw.resume(root / "recipe", device="cpu")
    html = app.html("training", name="runs/recipe")
    assert "Finished genetic algorithm, stage 2 of 2: 4 generations" in text_of(html)
    assert charts_of(html)["Is it learning to win?"]["marks"] == [2]


def test_an_emptied_list_of_answers_is_not_taken_for_a_missing_one(app, root, real_run):
    (copy_of(real_run, root / "listless", reports(2)) / "answers.txt").unlink()
    assert "of 2,315 won" in app.text("training", name="runs/listless")
    (copy_of(real_run, root / "emptied", reports(2)) / "answers.txt").write_text("")
    assert "The run runs/emptied can't be read" in app.text("training", name="runs/emptied")


def test_watching_changes_no_file_of_a_run(app, root):
    def look(progress):
        if progress.generation:
            assert f": {progress.generation} gen" in app.text("training", name="runs/seen")
            assert "decision tree" in app.text("network", name="runs/seen")

    settings = nw.Settings(**SMALL, generations=4)
    for name, observer in (("seen", look), ("unseen", None)):
        nw.evolve(root / name, settings, device="cpu", on_progress=observer)
    seen, unseen = (nw.Model.load(root / name / "best.safetensors") for name in ("seen", "unseen"))
    assert seen.genome.tobytes() == unseen.genome.tobytes()
    assert {file.name for file in (root / "seen").iterdir()} == {
        file.name for file in (root / "unseen").iterdir()
    }


def test_an_unchanged_run_is_not_sent_again(app, root, real_run):
    folder, path = copy_of(real_run, root / "still", reports(2)), "/parts/training?name=runs/still"
    known = {"If-None-Match": app.send(path).headers["ETag"]}
    assert app.send(path, headers=known).status == 304
    with (folder / "metrics.jsonl").open("a") as file:
        file.write('{"generation": 3}\n{"generation": 4, "ga')
    assert "3 generations" in app.send(path, headers=known).text


@pytest.mark.parametrize(
    ("file", "content", "part", "message"),
    [
        ("best.safetensors", "oops", "network", "not a safetensors file"),
        ("settings.json", "[1", "training", "settings.json is damaged"),
        ("settings.json", json.dumps({"seconds": 10**400}), "training", "too large"),
        ("answers.txt", "", "training", "answers.txt"),
        ("map.json", '{"axes": 3}', "training", "map.json is damaged"),
        ("metrics.jsonl", '{"generation": 1}\noops\n', "training", "line 2 of its metrics"),
        ("metrics.jsonl", None, "training", "not a plain file"),
    ],
)
def test_damage_harms_only_its_own_run(app, root, real_run, file, content, part, message):
    good, bad = (copy_of(real_run, root / name, reports(9)) for name in ("good", "bad"))
    (bad / file).unlink(missing_ok=True)
    if content is None:
        os.mkfifo(bad / file)
    else:
        (bad / file).write_text(content)
    try:
        assert message in app.text(part, name="runs/bad")
        assert "runs/good a loop of your own 9 96.7%" in app.text("runs")
        assert "29 of 30 won" in app.text("training", name=["runs/bad", "runs/good"])
    finally:
        shutil.rmtree(bad)
        shutil.rmtree(good)
    assert "moved or deleted" in app.text("training", name="runs/bad")


def test_a_sweep_is_one_row_and_one_page(app, root, real_run):
    sweep_of(real_run, root / "sweep")
    assert "runs/sweep Failed A sweep of 2 settings: 4 of its 6 runs" in app.text("runs")
    assert "runs/sweep/high" not in app.text("runs")
    assert "high 3 of 3 66.7%" in app.text("training", name="runs/sweep")
    assert "It failed: the fitness raised" in app.text("training", name="runs/sweep/low/1")


def test_a_slow_search_holds_up_nothing_else(app, monkeypatch):
    started, may_end = threading.Event(), threading.Event()

    def slow_search(*_, **__):
        started.set()
        assert may_end.wait(60)
        raise nw.InputError("it has ended")

    monkeypatch.setattr("neurowordle.web.advice.suggest", slow_search)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(app.text, "advice")
        try:
            assert started.wait(60)
            assert "Looking in" in app.text("runs")
            assert "Guess 1" in app.text("play", player="evolved", word="cigar")
            assert not slow.done()
        finally:
            may_end.set()
        assert "It has ended" in slow.result()


def test_a_networks_moves_and_top_words_are_those_of_its_forward_pass(app, root, random_model):
    (root / "random").mkdir()
    random_model.save(root / "random/best.safetensors")
    actions, answer = random_model.actions, random_model.actions[5]
    html = app.html("play", player="run:runs/random", word=answer.upper())
    moves = nw.play(answer, random_model).guesses
    board = [(guess, tiles_for(guess, answer)) for guess in moves]
    shown = re.findall(r'<th scope="row">(\w+)</th><td.*?>(.*?)</td><td.*?>. (\w+)', html)
    assert len(shown) == 5 * len(moves)
    network = Network(random_model.tensors, actions)
    for turn, guess in enumerate(moves):
        top, scores = shown[5 * turn : 5 * turn + 5], network.scores(board[:turn], "repeat")
        assert top[0][0].lower() == guess
        for word, score, fits in top:
            assert float(score) == pytest.approx(scores[actions.index(word.lower())], 0.01, 0.01)
            is_fit = all(tiles_for(row, word.lower()) == tiles for row, tiles in board[:turn])
            assert fits == ("yes" if is_fit else "no")


def test_the_other_board_gives_nothing_away_until_the_game_is_over(app):
    game = {"player": "evolved", "seed": 7}
    ended = app.html("play", **game, guesses=",".join(["fuzzy"] * 6))
    answer = re.search(r"it found (\w+)", ended)[1].lower()
    going = app.html("play", **game, guesses=",".join(["fuzzy"] * 5))
    assert "Hidden guess: green, green, green, green, green" in going
    assert answer not in (going + text_of(going)).lower()
    assert "You win!" in app.html("play", **game, guesses=answer)
    assert "QQQQQ is not in the word list" in app.html("play", **game, guesses="qqqqq")


@pytest.mark.slow
def test_evolve_watch_serves_its_own_run(cli, tmp_path, monkeypatch):
    notes, pages = [], []

    def last_look(_):
        with urlopen(notes[0].split()[-1].replace("/run?", "/parts/training?")) as response:
            pages.append(response.read().decode())

    monkeypatch.setattr("neurowordle.web.USUAL_PORT", 0)
    monkeypatch.setattr("neurowordle.cli.serve.note", notes.append)
    monkeypatch.setattr("neurowordle.cli.serve.sleep", last_look)
    flags = [
        "--sample",
        "20",
        "--population",
        "8",
        "--generations",
        "2",
        "--device",
        "cpu",
        "--watch",
        "--json",
    ]
    outcome = cli("evolve", "--out", tmp_path / "a run", *flags)
    assert (outcome.status, json.loads(outcome.out)["games"]) == (0, 20)
    assert "Finished" in pages[0]


def test_serve_gives_its_address_and_ends_on_ctrl_c(tmp_path):

    def look(address):
        with urlopen(f"{address}parts/runs") as response:
            pages.append(response.read().decode())
        raise KeyboardInterrupt

    pages = []
    nw.serve(tmp_path, port=0, on_start=look)
    assert "No runs here yet" in pages[0]


def test_serve_refuses_what_it_cannot_use(cli, tmp_path, monkeypatch):
    assert "absent is not a folder" in cli("serve", tmp_path / "absent").refusal()
    assert "from 0 to 65535" in cli("serve", tmp_path, "--port", 70000).refusal()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"can't use port {port}" in cli("serve", tmp_path, "--port", port).refusal()
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    for command in (["serve", tmp_path], ["evolve", "--out", tmp_path / "run", "--watch"]):
        assert "pip install 'neurowordle[web]'" in cli(*command).refusal()
    assert not (tmp_path / "run").exists()
