"""Titles as bags of word stems: the terms in which they agree with each other and with an abstract."""

import re
import threading
from collections import Counter
from functools import lru_cache
from itertools import pairwise

import snowballstemmer

from titlesmith.notation import to_plain

ARTICLES = frozenset({"a", "an", "the"})
_GRAMMAR = """
about across after against among at between beyond by during for from in into near of on over through to toward towards
under using via with within without and are as be been but can do does has have how is it its not or our than that their
these this vs was we were what when which why
"""
FUNCTION_WORDS = ARTICLES | frozenset(_GRAMMAR.split())

_STEMMER = snowballstemmer.stemmer("porter")
_STEMMING = threading.Lock()  # the stemmer keeps the word that it is working on in itself


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", to_plain(text).lower())


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    if len(word) <= 3 or word in FUNCTION_WORDS:
        return word
    with _STEMMING:
        return str(_STEMMER.stemWord(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def bag(text: str) -> Counter[str]:
    return Counter(stems(text))


def pairs(text: str) -> Counter[str]:
    return Counter(" ".join(pair) for pair in pairwise(stems(text)))


def overlap(first: Counter[str], second: Counter[str]) -> float:
    """The F-measure of two bags, as in ROUGE."""
    return 2 * (first & second).total() / max(1, first.total() + second.total())
