"""The two rankers' BERTs in torch, and their batches."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from tokenizers import Encoding
from torch.nn import functional
from transformers import AutoConfig, AutoModel

from titlesmith.errors import TitlesmithError
from titlesmith.notation import to_unicode
from titlesmith.paper import Paper
from titlesmith.ranking.bert import BertInput
from titlesmith.training.examples import NO_LABEL, padded
from titlesmith.training.export import Base
from titlesmith.training.settings import RankerSettings
from titlesmith.words import stem, stems

Batch = dict[str, torch.Tensor]
Labelled = tuple[str, str, int]
"""A title, its abstract, and 1 for the oracle or 0 for the worst candidate."""


class BertWithHead(torch.nn.Module):
    """`classifier` labels a title from [CLS]. `words` labels each word of an abstract: is it in the title?"""

    def __init__(self, base: Base, settings: RankerSettings) -> None:
        super().__init__()
        config = AutoConfig.from_pretrained(base.name, revision=base.revision)
        if config.model_type != "bert":
            raise TitlesmithError(f"{base.name} is a {config.model_type} model. A ranker is a BERT.")
        config.hidden_dropout_prob = config.attention_probs_dropout_prob = settings.dropout
        self.bert = AutoModel.from_pretrained(
            base.name, revision=base.revision, config=config, add_pooling_layer=False, dtype=torch.float32
        )
        if rank := settings.lora_rank:
            lora = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=["query", "key", "value", "dense"])
            self.bert = get_peft_model(self.bert, lora, revision=base.revision)
        width, linear = config.hidden_size, torch.nn.Linear
        self.by_word = settings.method == "words"
        self.dropout = torch.nn.Dropout(settings.dropout)
        classifier = torch.nn.Sequential(linear(width, width), torch.nn.ReLU(), linear(width, 2))
        self.head = linear(width, 1) if self.by_word else classifier

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor, token_type_ids: torch.Tensor, labels: torch.Tensor
    ) -> Batch:
        output = self.bert(input_ids=input_ids, attention_mask=attention_mask, token_type_ids=token_type_ids)
        states = self.dropout(output.last_hidden_state)
        if not self.by_word:
            return {"loss": functional.cross_entropy(self.head(states[:, 0]), labels)}
        is_word = labels != NO_LABEL
        log_odds = self.head(states[is_word])[:, 0].float()
        return {"loss": functional.binary_cross_entropy_with_logits(log_odds, labels[is_word].float())}


class Batches(torch.utils.data.Dataset):
    def __init__(
        self, batches: Sequence[Any], encode: Callable[[BertInput, Any], Batch], bert_input: BertInput
    ) -> None:
        self.batches, self.encode, self.bert_input = batches, encode, bert_input

    def __len__(self) -> int:
        return len(self.batches)

    def __getitem__(self, index: int) -> Batch:
        return self.encode(self.bert_input, self.batches[index])


def labelled_words(bert_input: BertInput, papers: Sequence[Paper]) -> Batch:
    encodings, labels = [], []
    for paper in papers:
        encoding, starts = bert_input.alone(to_unicode(paper.abstract or ""))
        title = set(stems(to_unicode(paper.title or "")))
        encodings.append(encoding)
        labels.append([int(stem(starts[at]) in title) if at in starts else NO_LABEL for at in range(len(encoding))])
    return _inputs(encodings) | {"labels": padded(labels, NO_LABEL)}


def labelled_titles(bert_input: BertInput, examples: Sequence[Labelled]) -> Batch:
    encodings = [bert_input.pair(title, source) for title, source, _ in examples]
    return _inputs(encodings) | {"labels": torch.tensor([label for *_, label in examples])}


def _inputs(encodings: Sequence[Encoding]) -> Batch:
    return {
        "input_ids": padded([encoding.ids for encoding in encodings]),
        "attention_mask": padded([encoding.attention_mask for encoding in encodings]),
        "token_type_ids": padded([encoding.type_ids for encoding in encodings]),
    }
