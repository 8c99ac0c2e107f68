"""Training as a run: its folder, its ancestry, its command and its refusals."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from safetensors.numpy import load_file

import neurowordle as nw

SMALL = ["--sample", 20, "--actions", "answers", "--generations", 3, "--device", "cpu"]
COMMON = {"sample": 30, "actions": "answers", "batch": 16, "generations": 24, "check_every": 4}
KINDS = {
    "imitate": nw.Imitation(**COMMON, teacher="entropy", pupil_boards=True, mask="hard"),
    "reinforce": nw.Reinforcement(**COMMON, held_out=0.2),
}


def tensors_in(folder):
    files = (load_file(folder / f"{name}.safetensors") for name in ("best", "checkpoint"))
    return [{name: tensor.tobytes() for name, tensor in file.items()} for file in files]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_run_resumes_to_the_same_tensors(tmp_path, kind):
    settings = replace(KINDS[kind], checkpoint_every=9)
    nw.train(tmp_path / "whole", settings, device="cpu")
    with pytest.raises(ZeroDivisionError):
        nw.train(tmp_path, settings, device="cpu", on_progress=lambda at: 1 / (13 - at.generation))
    seen = []
    nw.resume(tmp_path, device="cpu", on_progress=seen.append)
    assert seen[0].generation == 13
    assert tensors_in(tmp_path) == tensors_in(tmp_path / "whole")
    assert len((tmp_path / "metrics.jsonl").read_text().splitlines()) == 6


def test_a_model_keeps_its_whole_ancestry(cli, tmp_path):
    start = []
    for number, command in enumerate(["train imitate", "evolve", *["train reinforce"] * 2]):
        out = tmp_path / str(number)
        result = json.loads(cli(*command.split(), "--out", out, *SMALL, *start, "--json").out)
        start = ["--from", out / "best.safetensors"]
    assert result["method"] == (
        "distilled (from optimal), then ga, then reinforced (all-actions policy gradient)"
    )
    assert cli("report", out, "--out", tmp_path / "page.html").status == 0
    assert "then reinforced" in (tmp_path / "page.html").read_text()


def test_a_run_resumes_only_as_what_it_is(cli, tmp_path):
    assert cli("train", "reinforce", "--out", tmp_path, *SMALL).status == 0
    for command in ("evolve", "train imitate"):
        refusal = cli(*command.split(), "--out", tmp_path, "--resume").refusal()
        assert "a run of `train reinforce`" in refusal
    again = ["train", "reinforce", "--out", tmp_path, "--resume"]
    assert "batch was 256, not 7" in cli(*again, "--batch", 7).refusal()
    assert cli(*again, *SMALL, "--batch", 256).status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("reinforce --teacher buckets", "'teacher' is not a setting"),
        ("imitate --forced-openers 0.5", "'forced_openers' is not a setting"),
        ("reinforce --forced-openers 2", "forced_openers must be a number from 0.0 to 1.0"),
        ("reinforce --batch 100000000", "batch must be a whole number from 1 to 65536"),
        ("imitate --learning-rate 0", "learning_rate"),
        ("imitate --teacher nobody", "'nobody' is not a file"),
        ("imitate --teacher evolved", "the teacher plays words that are not among the actions"),
        ("imitate --teacher minimax --sample 400 --mask consistent", "consistent mask forbids"),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(cli, tmp_path, arguments, cause):
    method, *flags = arguments.split()
    assert cause in cli("train", method, "--out", tmp_path / "run", *SMALL, *flags).refusal()
    assert not (tmp_path / "run").exists()


def test_the_calls_take_only_their_own_settings(tmp_path):
    with pytest.raises(nw.InputError, match="settings must be a Settings"):
        nw.evolve(tmp_path, nw.Imitation())
    with pytest.raises(nw.InputError, match=r"settings must be .*Imitation"):
        nw.train(tmp_path, nw.Settings())


def test_without_pytorch_train_says_what_to_install_and_the_rest_works(tmp_path):
    blocked = "import sys; sys.modules['torch'] = None; from neurowordle.cli import main; main()"

    def run(*arguments):
        command = [sys.executable, "-c", blocked, *arguments, *map(str, SMALL)]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    refused = run("train", "imitate", "--out", "run")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "pip install 'neurowordle[train]'" in refused.stderr
    assert run("evolve", "--out", "run").returncode == 0


def test_a_teachers_file_is_found_beside_its_config_and_by_any_path(cli, tmp_path):
    words, config = nw.load_answers()[:20], tmp_path / "pupil.toml"
    nw.evaluate("buckets", answers=words, guesses=words).save_strategy(tmp_path / "tree.txt")
    config.write_text(f"teacher = 'tree.txt'\nanswers = {list(words)}")
    command = ["train", "imitate", "--out", tmp_path / "run"]
    assert cli(*command, *SMALL, "--config", config).status == 0
    assert cli(*command, "--resume", "--teacher", tmp_path / "run/../tree.txt").status == 0


@pytest.mark.parametrize("teacher", ["entropy", "distilled", "players.mine:guess"])
def test_a_teachers_name_in_a_config_is_no_path(tmp_path, teacher):
    (tmp_path / "pupil.toml").write_text(f"teacher = '{teacher}'")
    assert nw.read_config(tmp_path / "pupil.toml", nw.Imitation) == {"teacher": teacher}


@pytest.mark.filterwarnings("ignore:.*not among the network's actions")
def test_a_teacher_with_no_lesson_is_refused(tmp_path):
    settings = nw.Imitation(answers=["cigar"], actions=["rebut"], opener="cigar", generations=1)
    with pytest.raises(nw.InputError, match="nothing to learn"):
        nw.train(tmp_path, settings)


@pytest.mark.parametrize("weight", [6e4, 1e6])  # the activations overflow; float16 does
def test_a_run_that_diverges_says_so(cli, tmp_path, monkeypatch, weight):
    def blow_up(optimiser, *_):
        optimiser.parts[0].data.fill_(weight)

    monkeypatch.setattr("neurowordle.training.optimiser.Soap.step", blow_up)
    result = cli("train", "imitate", "--out", tmp_path, *SMALL, "--generations", 1)
    assert result.status == 2
    assert "diverged by generation 1, so try a lower learning_rate" in result.err


def test_a_full_gpu_ends_in_a_message(cli, tmp_path, monkeypatch):
    import torch

    def allocate(*_):
        raise torch.cuda.OutOfMemoryError

    monkeypatch.setattr("neurowordle.training.torch_network.Network.policy", allocate)
    result = cli("train", "reinforce", "--out", tmp_path, *SMALL)
    assert result.status == 2
    assert "out of memory (on the GPU)" in result.err


def test_pytorchs_threads_are_put_back(tmp_path):
    torch = pytest.importorskip("torch")
    before, during = torch.get_num_threads(), set()
    settings = nw.Reinforcement(sample=5, batch=4, generations=1)
    device = nw.select_device("cpu", before + 1)
    nw.train(
        tmp_path, settings, device=device, on_progress=lambda _: during.add(torch.get_num_threads())
    )
    assert (during, torch.get_num_threads()) == ({before + 1}, before)
