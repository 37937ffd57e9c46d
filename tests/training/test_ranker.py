import json
import socket
import subprocess
import sys

import pytest

from titlesmith import Titler, read
from titlesmith.generation.engine import Engine
from titlesmith.models.folder import ModelFolder

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def run(command, tiny, corpus, tmp_path):
    fixed = ("train", "ranker", corpus, "-o", tmp_path / "ranker", "--generator", "small", "--base-model", tiny("bert"))
    return lambda *options: command(*fixed, *options)


def test_the_default_ranker_loads_with_its_generator_and_makes_no_candidate_twice(run, corpus, tmp_path, monkeypatch):
    run("--steps", 2)
    paper = next(read(corpus))
    [result] = Titler.load(tmp_path / "ranker").suggest_many([paper], rank_by="ranker")
    chances = [each.ranker_probability for each in result.suggestions]
    assert 1 > chances[0] > chances[-1] > 0
    monkeypatch.setattr(Engine, "search", lambda *_: pytest.fail("a search was repeated"))
    run("--steps", 3)
    assert ModelFolder.open(tmp_path / "ranker").manifest.training["steps"] >= 1


def test_the_papers_method_and_its_grid(run, corpus, tmp_path):
    """SciBERT is the preset's model. A tiny BERT stands in for it here."""
    run("--preset", "callegari", "--abstracts", 4, "--grid", "--epochs", 2, "--batch-size", 4, "--dropout", 0)
    trials = json.loads((tmp_path / "ranker/grid.json").read_text())
    assert [trial["learning_rate"] for trial in trials] == [5e-5, 5e-6, 1e-5, 2e-5]
    manifest = ModelFolder.open(tmp_path / "ranker").manifest
    best = min(trials, key=lambda trial: trial["validation_loss"])
    assert (manifest.settings["method"], manifest.weights) == ("classifier", "full")
    assert manifest.training["settings"]["learning_rate"] == best["learning_rate"]
    titler, paper = Titler.load("small", ranker=tmp_path / "ranker"), next(read(corpus))
    [result] = titler.suggest_many([paper])
    assert len({each.ranker_probability for each in [*result.suggestions, result.current]}) > 1


def test_the_papers_classifier_learns_to_put_each_oracle_above_the_worst_sample(run, command, corpus, tmp_path):
    """On its own training papers, so this shows only that the labels, the tuning and the converted model agree."""
    run("--preset", "callegari", "--epochs", 60, "--learning-rate", 3e-3)
    skipped = [word for name in ("untuned", "tags", "constraints") for word in ("--skip", name)]
    report = command("evaluate", corpus, "--model", tmp_path / "ranker", "-o", tmp_path / "report", "--json", *skipped)
    [found] = json.loads(report.stdout)["models"].values()
    assert found["samples"]["precision_recall"]["area"] > 0.9


def torchrun():
    return ["torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", 2]


def accelerate():
    """--multi_gpu is its only way to start several processes without MPI. With no GPU, they use the CPU."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    return ["accelerate.commands.launch", "--multi_gpu", "--num_processes", 2, "--main_process_port", port]


@pytest.mark.parametrize(("launcher", "grid"), [(torchrun, False), (accelerate, True)])
def test_two_processes(tiny, corpus, tmp_path, launcher, grid):
    folder = tmp_path / "ranker"
    run = ["-m", "titlesmith", "train", "ranker", corpus, "-o", folder, "--generator", "small", "--abstracts", 4]
    run += ["--base-model", tiny("bert"), "--steps", 2, "--batch-size", 1]
    run += ["--preset", "callegari", "--grid", "--epochs", 2, "--learning-rate", 1e-4] if grid else []
    line = list(map(str, [sys.executable, "-m", *launcher(), *run, "--device", "cpu"]))
    done = subprocess.run(line, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stderr
    assert (done.stderr.count("Done."), done.stderr.count("Fitting the head")) == (1, 0 if grid else 1)
    if grid:
        assert [trial["dropout"] for trial in json.loads((folder / "grid.json").read_text())] == [0, 0.1]
    else:
        # One process makes candidates for two abstracts at most.
        assert ModelFolder.open(folder).manifest.training["pools"] >= 3
    [result] = Titler.load(folder).suggest_many([next(read(corpus))])
    assert len({each.ranker_probability for each in result.suggestions}) > 1
