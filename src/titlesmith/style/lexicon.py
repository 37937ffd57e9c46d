"""The word lists in `data`, each read when it is first needed."""

import re
import tomllib
import unicodedata
from functools import cache
from itertools import dropwhile
from pathlib import Path

DATA = Path(__file__).parent / "data"
_GRAMMAR = tomllib.loads((DATA / "grammar.toml").read_text("utf-8"))
_ENDINGS = [("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")]


def word_class(name: str, table: str | None = None) -> frozenset[str]:
    """A list in `grammar.toml`. Commas part its entries where some have several words."""
    entries = (_GRAMMAR[table] if table else _GRAMMAR)[name]
    return frozenset(map(str.strip, entries.split(",") if "," in entries else entries.split()))


FUNCTION_WORDS = frozenset().union(
    *map(word_class, ("determiners", "prepositions", "conjunctions", "pronouns", "auxiliaries"))
)


@cache
def word_list(name: str) -> frozenset[str]:
    lines = (DATA / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(dropwhile(lambda line: line.startswith("#"), lines))


def stems(word: str) -> list[str]:
    """A lower-case word, then what it might be an inflection of."""
    cut = [word.removesuffix(ending) + rest for ending, rest in _ENDINGS if word.endswith(ending)]
    return [word, *(stem for stem in cut if len(stem) > 2)]


def is_ordinary(word: str) -> bool:
    """Whether English writes this word in lower case."""
    return not word_list("ordinary").isdisjoint(stems(word.lower()))


def fold(name: str) -> str:
    """Lower case without accents, so that São Paulo is Sao Paulo."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.lower()))
