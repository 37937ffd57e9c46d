"""Stemmed ROUGE, as `rouge-score` computes it, with bootstrap intervals."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from nltk.stem.porter import PorterStemmer
from rouge_score import rouge_scorer, tokenize, tokenizers

METRICS = ("rouge1", "rouge2", "rougeL")
MEASURES = ("precision", "recall", "f")
_RESAMPLES = 1000


class _StemmingTokenizer(tokenizers.Tokenizer):
    """The library's default tokenizer, but it stems each word once."""

    stem = staticmethod(cache(PorterStemmer().stem))

    def tokenize(self, text: str) -> list[str]:
        return list(tokenize.tokenize(text, self))


_ALL = rouge_scorer.RougeScorer(METRICS, tokenizer=_StemmingTokenizer())
_FIRST = rouge_scorer.RougeScorer(METRICS[:1], tokenizer=_StemmingTokenizer())


def rouge1(reference: str, title: str) -> float:
    """ROUGE-1 F, from 0 to 1."""
    return float(_FIRST.score(reference, title)["rouge1"].fmeasure)


def rouge_table(references: Sequence[str], titles: Sequence[str]) -> np.ndarray:
    """Scores from 0 to 100, indexed by paper, metric and measure."""
    scores = [_ALL.score(reference, title) for reference, title in zip(references, titles, strict=True)]
    return 100 * np.array([[score[metric] for metric in METRICS] for score in scores], dtype=float)


def with_interval(values: Sequence[float] | np.ndarray) -> dict[str, float]:
    """The mean over papers and its 95% percentile bootstrap interval."""
    sample = np.asarray(values, dtype=float)
    chance = np.random.default_rng(0)
    low, high = np.percentile([chance.choice(sample, len(sample)).mean() for _ in range(_RESAMPLES)], [2.5, 97.5])
    return {"mean": round(float(sample.mean()), 2), "low": round(float(low), 2), "high": round(float(high), 2)}
