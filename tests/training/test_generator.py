import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.numpy import load_file

from titlesmith import Titler, read
from titlesmith.models.folder import ModelFolder
from titlesmith.training.precision import run_frozen_layers_in_int8

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def papers(corpus, tmp_path):
    """Two papers, which a tiny model learns by heart, and one to validate on."""
    lines = corpus.read_text().splitlines()
    (tmp_path / "train.jsonl").write_text("\n".join(lines[:2]))
    (tmp_path / "validation.jsonl").write_text(lines[2])
    return tmp_path / "train.jsonl", "--validation", tmp_path / "validation.jsonl", "-o", tmp_path / "model"


def record(tmp_path):
    return ModelFolder.open(tmp_path / "model").manifest


@pytest.mark.parametrize(
    ("preset", "kind", "search"),
    [("callegari", "t5", "samples"), ("waheed", "t5", "beams"), ("default", "bart", "forms")],
)
def test_each_preset_from_training_to_a_title(command, tiny, papers, tmp_path, preset, kind, search):
    start = shutil.copytree(tiny(kind), tmp_path / "start")
    config = json.loads((start / "config.json").read_text())
    # With dropout and a constant rate the loss never settles, and the title would depend on the CPU's rounding.
    (start / "config.json").write_text(json.dumps(config | {"dropout_rate": 0.0, "dropout": 0.0}))
    by_heart = ("--lora-rank", 0, "--learning-rate", 0.02, "--epochs", 120, "--validate-every", 500)
    command("train", "generator", *papers, "--preset", preset, "--base-model", start, *by_heart)
    assert record(tmp_path).settings["decoding"]["strategy"] == search
    titler, paper = Titler.load(tmp_path / "model"), next(read(papers[0]))
    first, again = titler.suggest_many([paper, paper], n=1, rank_by="generator", case="sentence")
    assert first.suggestions == again.suggestions
    assert first.suggestions[0].title.lower() in {each.title.lower() for each in read(papers[0])}


def test_lora_on_a_hub_checkpoint_writes_an_adapter_with_its_record(command, papers, tmp_path):
    command("train", "generator", *papers, "--base-model", "google/flan-t5-small", "--steps", 1, "--no-tag")
    manifest, folder = record(tmp_path), tmp_path / "model"
    assert (manifest.weights, len(manifest.base_revision)) == ("lora", 40)
    assert manifest.settings["text_format"]["tag"] == "none"
    assert ModelFolder.open(folder).papers_seen() == {"bees", "moth"}
    assert manifest.base_revision in (folder / "README.md").read_text()
    assert (folder / "loss.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((folder / "titlesmith.json").read_text())["format_version"] == 1


def test_training_on_from_an_adapter_starts_at_its_weights_and_remembers_its_papers(command, papers, tmp_path):
    command("train", "generator", *papers, "--base-model", "small", "--steps", 1, "--learning-rate", 1e-5)
    earlier, later = ModelFolder.open("small"), ModelFolder.open(tmp_path / "model")
    assert later.manifest.base_revision == earlier.manifest.base_revision
    assert later.papers_seen() == earlier.papers_seen() | {"bees", "moth"}
    before, after = (load_file(each.path / "adapter_model.safetensors") for each in (earlier, later))
    assert 0 < max(abs(before[name] - after[name]).max() for name in before) < 1e-3


def test_a_run_resumes_from_its_last_whole_checkpoint(command, tiny, papers, tmp_path):
    run = ("train", "generator", *papers, "--base-model", tiny("t5"), "--epochs", 6, "--validate-every", 2)
    command(*run)
    unbroken = record(tmp_path).training["validation_loss"]
    assert [step for step, _ in unbroken] == [2, 4, 6] and unbroken[-1][1] < unbroken[0][1]
    shutil.rmtree(tmp_path / "model/checkpoints/checkpoint-6")
    (tmp_path / "model/checkpoints/checkpoint-6").mkdir()  # as if killed while saving
    (tmp_path / "model/titlesmith.json").unlink()
    command(*run)
    assert record(tmp_path).training["validation_loss"] == unbroken
    assert "another learning_rate" in str(command(*run, "--learning-rate", 1, ok=False).exception)


def test_a_budget_in_minutes_ends_the_run(command, tiny, papers, tmp_path):
    command("train", "generator", *papers, "--base-model", tiny("t5"), "--epochs", 100_000, "--minutes", 0.01)
    assert 0 < record(tmp_path).training["steps"] < 100_000


def test_another_folder_is_not_written_over(command, tiny, papers, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/README.md").write_text("Mine")
    assert "not empty" in str(command("train", "generator", *papers, "--base-model", tiny("t5"), ok=False).exception)
    assert (tmp_path / "model/README.md").read_text() == "Mine"


def test_two_processes_under_torchrun(tiny, corpus, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    run = ["-m", "titlesmith", "train", "generator", corpus, "-o", tmp_path / "model", "--base-model", tiny("t5")]
    subprocess.run([*torchrun, "--nproc-per-node", "2", *run, "--batch-size", "1", "--steps", "2"], check=True)
    assert record(tmp_path).training["steps"] == 2
    assert record(tmp_path).training["papers_seen"] >= 3


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 training is for x86")
@pytest.mark.parametrize("all_large", [False, True])
def test_int8_layers_give_the_outputs_and_gradients_of_fp32(all_large):
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(64, 96)).requires_grad_(False)
    layers[0].weight.normal_()
    if all_large:  # their sums overflow on a CPU without VNNI, unless the scales leave room
        layers[0].weight.sign_()
    x = (torch.randn(3, 5, 64) * torch.logspace(-2, 2, 5)[:, None]).requires_grad_()

    def both():
        y = layers(x)
        return y.detach(), torch.autograd.grad(y.square().sum(), x)[0]

    exact = both()
    run_frozen_layers_in_int8(layers)
    for rounded, wanted in zip(both(), exact, strict=True):
        assert not torch.equal(rounded, wanted)
        assert torch.cosine_similarity(rounded, wanted, dim=-1).min() > 0.99
        assert torch.allclose(rounded.norm(dim=-1), wanted.norm(dim=-1), rtol=0.1)
