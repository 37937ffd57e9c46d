"""A converted model gives the scores of the torch model that it came from."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from peft import PeftModel
from transformers import AutoModel, AutoModelForSeq2SeqLM

from titlesmith import read
from titlesmith.generation.engine import Engine, Input
from titlesmith.generation.prompt import Prompter
from titlesmith.generation.search import Search
from titlesmith.models.convert import converted
from titlesmith.models.folder import Manifest, ModelFolder, TextFormat
from titlesmith.models.graph import Graph
from titlesmith.models.runtime import Network
from titlesmith.ranking.bert import Bert


def in_torch(model, maker, **options):
    if model.manifest.weights == "full":
        return maker.from_pretrained(model.path).eval()
    base = maker.from_pretrained(model.manifest.base_model, revision=model.manifest.base_revision, **options)
    return PeftModel.from_pretrained(base, model.path).eval()


@pytest.mark.parametrize("name", ["small", "t5", "bart"])
def test_generators(name, tiny, corpus, own_cache, monkeypatch):
    bundled = name == "small"
    model = ModelFolder.open(name) if bundled else ModelFolder(tiny(name), Manifest("generator", name, None, "full"))
    int8 = Engine(model, "cpu", 1, 1)
    monkeypatch.setattr("titlesmith.generation.engine.converted", lambda model, _: converted(model, "cuda"))
    float32 = Engine(model, "cpu", 1, 1)  # a GPU's graphs, on the CPU
    prompter, reference = Prompter(int8.tokenizer, TextFormat()), in_torch(model, AutoModelForSeq2SeqLM)
    sources = [prompter.source([paper.abstract], paper.domain).ids for paper in read(corpus)]
    targets = [prompter.target(paper.title, paper.abstract) for paper in read(corpus)]
    theirs = []
    for source, target in zip(sources, targets, strict=True):
        with torch.no_grad():
            logits = reference(input_ids=torch.tensor([source]), labels=torch.tensor([target])).logits[0]
        theirs += logits.log_softmax(-1)[range(len(target)), target].tolist()

    for engine, tolerance in (float32, 0.001), (int8, 0.1):
        with ThreadPoolExecutor(len(sources)) as threads:
            scored = threads.map(engine.search, map(Input, sources), (Search(tuple(target)) for target in targets))
        ours = [log_probability for [each] in scored for log_probability in each.log_probabilities]
        assert np.abs(np.subtract(ours, theirs)).mean() < tolerance * np.std(theirs)


def test_the_ranker():
    model = ModelFolder.open("ranker")
    bert = Bert(model)
    encoding = bert.input.pair("Moths at street lamps", "We count the moths that visit street lamps in three towns.")
    with torch.no_grad():
        inputs = {"input_ids": torch.tensor([encoding.ids]), "token_type_ids": torch.tensor([encoding.type_ids])}
        theirs = in_torch(model, AutoModel, add_pooling_layer=False)(**inputs).last_hidden_state[0].numpy()
    assert np.abs(bert.states([encoding])[0] - theirs).mean() < 0.1 * theirs.std()


@pytest.mark.parametrize("width", [63, 64])
def test_large_neighbouring_weights_do_not_overflow(width, tmp_path):
    weight, x = np.random.default_rng(0).choice(np.float32([-1, 1]), (2, 16, width))
    graph = Graph(tmp_path / "layer.onnx", int8=True)
    graph.save({"y": graph.linear(graph.input("x", np.float32, None, width), weight)})
    ours = Network(tmp_path / "layer.onnx", "cpu", 1)({"x": x})["y"].numpy()
    assert np.abs(ours - x @ weight.T).max() < 0.5
