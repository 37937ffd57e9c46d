"""Which papers a generator is tuned on, and in what batches."""

import random
import re
from collections import Counter
from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from titlesmith.forms import form_token
from titlesmith.generation.prompt import Prompter
from titlesmith.paper import Paper
from titlesmith.training.settings import GeneratorSettings, RunSettings

NO_LABEL = -100
_RARE_FORM_SHARE = 0.07
_MAX_REPEATS = 4
_BATCHES_SORTED_TOGETHER = 32
_WORD_START = re.compile(r"\b[a-z]{4,5}")


def hold_out(papers: Sequence[Paper]) -> list[Paper]:
    """Validation papers, for a user who names none."""
    return random.Random(0).sample(papers, min(200, max(1, len(papers) // 10)))


def training_batches(papers: Sequence[Paper], settings: GeneratorSettings) -> list[list[Paper]]:
    chosen = [paper for paper in papers if _overlap(paper) >= settings.min_overlap]
    if settings.text_format.forms:
        chosen = _repeat_rare_forms(chosen)
    return shuffled_batches(chosen, settings)


def shuffled_batches(papers: Sequence[Paper], settings: RunSettings) -> list[list[Paper]]:
    """Every batch of a run, in order. Each holds abstracts of like length, so that little is spent on padding."""
    chosen, generator, size = list(papers), random.Random(settings.seed), settings.batch_size
    batches = []
    for _ in range(settings.epochs):
        generator.shuffle(chosen)
        for start in range(0, len(chosen), size * _BATCHES_SORTED_TOGETHER):
            block = batches_by_length(chosen[start : start + size * _BATCHES_SORTED_TOGETHER], size)
            generator.shuffle(block)
            batches += block
    return batches


def batches_by_length(papers: Sequence[Paper], size: int) -> list[list[Paper]]:
    def rough_tokens(paper: Paper) -> int:
        return len(paper.abstract or "") + 3 * (paper.abstract or "").count("$")

    ordered = sorted(papers, key=rough_tokens)
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def _overlap(paper: Paper) -> float:
    stems, abstract = _WORD_START.findall((paper.title or "").lower()), (paper.abstract or "").lower()
    return sum(stem in abstract for stem in stems) / len(stems) if stems else 0.0


def _repeat_rare_forms(papers: list[Paper]) -> list[Paper]:
    """Two titles in a hundred are questions, which is too few to learn the form from."""
    forms = [form_token(paper.title or "") for paper in papers]
    repeats = {
        form: min(_MAX_REPEATS, max(1, round(_RARE_FORM_SHARE * len(papers) / count)))
        for form, count in Counter(forms).items()
    }
    return [paper for paper, form in zip(papers, forms, strict=True) for _ in range(repeats[form])]


class TitleBatches(torch.utils.data.Dataset):
    """Whole batches as tensors, tokenized only when the run gets to them."""

    def __init__(self, batches: list[list[Paper]], prompter: Prompter, padding: int, tag_dropout: float = 0) -> None:
        self.batches = batches
        self.prompter = prompter
        self.padding = padding
        self.tag_dropout = tag_dropout

    def __len__(self) -> int:
        return len(self.batches)

    def __getitem__(self, index: int) -> dict[str, torch.Tensor]:
        chance = random.Random(index)
        sources, targets = [], []
        for paper in self.batches[index]:
            domain = () if chance.random() < self.tag_dropout else paper.domain
            sources.append(self.prompter.source([paper.abstract or ""], domain).ids)
            targets.append(self.prompter.target(paper.title or "", paper.abstract or ""))
        return {
            "input_ids": padded(sources, self.padding),
            "attention_mask": padded([[1] * len(ids) for ids in sources]),
            "labels": padded(targets, NO_LABEL),
        }


def padded(rows: Sequence[Sequence[int]], padding: int = 0) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding)
