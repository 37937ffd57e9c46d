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


def in_torch(model, maker):
    if model.manifest.weights == "full":
        return maker.from_pretrained(model.path).eval()
    base = maker.from_pretrained(model.manifest.base_model, revision=model.manifest.base_revision)
    return PeftModel.from_pretrained(base, model.path).eval()


@pytest.mark.parametrize("name", ["small", "t5", "bart"])
def test_generators(name, tiny, corpus, own_cache):
    bundled = name == "small"
    model = ModelFolder.open(name) if bundled else ModelFolder(tiny(name), Manifest("generator", name, None, "full"))
    tokenizer = Tokenizer.from_file(str(converted(model) / "tokenizer.json"))
    prompter, reference = Prompter(tokenizer, TextFormat()), in_torch(model, AutoModelForSeq2SeqLM)
    translator = ctranslate2.Translator(str(converted(model)), compute_type="int8")
    ours, theirs = [], []
    for paper in read(corpus):
        source, target = (
            prompter.source([paper.abstract], paper.domain).ids,
            prompter.target(paper.title, paper.abstract),
        )
        as_tokens = ([[tokenizer.id_to_token(index) for index in ids]] for ids in (source, target[:-1]))
        ours += translator.score_batch(*as_tokens)[0].log_probs
        with torch.no_grad():
            logits = reference(input_ids=torch.tensor([source]), labels=torch.tensor([target])).logits[0]
        theirs += logits.log_softmax(-1)[range(len(target)), target].tolist()
    assert np.abs(np.subtract(ours, theirs)).mean() < 0.06 * np.std(theirs)


def test_the_ranker():
    model = ModelFolder.open("ranker")
    bert = Bert(model, 1, 1)
    encoding = bert.input.pair("Moths at street lamps", "We count the moths that visit street lamps in three towns.")
    with torch.no_grad():
        inputs = {"input_ids": torch.tensor([encoding.ids]), "token_type_ids": torch.tensor([encoding.type_ids])}
        theirs = in_torch(model, AutoModel)(**inputs).last_hidden_state[0].numpy()
    assert np.abs(bert.states([encoding])[0] - theirs).mean() < 0.06 * theirs.std()
