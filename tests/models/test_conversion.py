"""A converted model gives the scores of the torch model that it came from."""

import ctranslate2
import numpy as np
import pytest
import torch
from peft import PeftModel
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForSeq2SeqLM

from titlesmith import read
from titlesmith.generation.prompt import Prompter
from titlesmith.models.convert import converted
from titlesmith.models.folder import Manifest, ModelFolder, TextFormat
from titlesmith.ranking.bert import Bert


def in_torch(model, maker, **options):
    if model.manifest.weights == "full":
        return maker.from_pretrained(model.path).eval()
    base = maker.from_pretrained(model.manifest.base_model, revision=model.manifest.base_revision, **options)
    return PeftModel.from_pretrained(base, model.path).eval()


@pytest.mark.parametrize("name", ["small", "t5", "bart"])
def test_generators(name, tiny, corpus, own_cache):
    bundled = name == "small"
    model = ModelFolder.open(name) if bundled else ModelFolder(tiny(name), Manifest("generator", name, None, "full"))
    tokenizer = Tokenizer.from_file(str(converted(model) / "tokenizer.json"))
    prompter, reference = Prompter(tokenizer, TextFormat()), in_torch(model, AutoModelForSeq2SeqLM)
    sources = [prompter.source([paper.abstract], paper.domain).ids for paper in read(corpus)]
    targets = [prompter.target(paper.title, paper.abstract) for paper in read(corpus)]
    theirs = []
    for source, target in zip(sources, targets, strict=True):
        with torch.no_grad():
            logits = reference(input_ids=torch.tensor([source]), labels=torch.tensor([target])).logits[0]
        theirs += logits.log_softmax(-1)[range(len(target)), target].tolist()

    def tokens(rows):
        return [[tokenizer.id_to_token(index) for index in ids] for ids in rows]

    # In float32 only the weights have been rounded. In int8, as we run it, every layer's input is rounded too.
    for compute_type, tolerance in ("float32", 0.04), ("int8", 0.2):
        translator = ctranslate2.Translator(str(converted(model)), compute_type=compute_type)
        scored = translator.score_batch(tokens(sources), tokens(target[:-1] for target in targets))
        ours = [log_probability for each in scored for log_probability in each.log_probs]
        assert np.abs(np.subtract(ours, theirs)).mean() < tolerance * np.std(theirs)


def test_the_ranker():
    model = ModelFolder.open("ranker")
    bert = Bert(model, 1, 1)
    encoding = bert.input.pair("Moths at street lamps", "We count the moths that visit street lamps in three towns.")
    with torch.no_grad():
        inputs = {"input_ids": torch.tensor([encoding.ids]), "token_type_ids": torch.tensor([encoding.type_ids])}
        theirs = in_torch(model, AutoModel, add_pooling_layer=False)(**inputs).last_hidden_state[0].numpy()
    assert np.abs(bert.states([encoding])[0] - theirs).mean() < 0.1 * theirs.std()
