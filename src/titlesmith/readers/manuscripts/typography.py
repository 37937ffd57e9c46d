"""Undo what typesetting does to text: wrapped lines, raised and lowered characters, and citation marks."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files

from titlesmith.notation.tex import SUBSCRIPTS, SUPERSCRIPTS

_LIGATURES = str.maketrans({ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"})
_RAISED, _LOWERED = (
    {unicodedata.normalize("NFKC", character).replace("−", "-"): character for character in characters}
    for characters in (SUPERSCRIPTS, SUBSCRIPTS)
)
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_SUFFIXES = frozenset({"ing", "ings", "tion", "less", "ness", "ment"})
_NOTE_MARK = re.compile(r"[\d,–\-\s*∗⋆†‡§¶]+")
# What a footnote or citation mark follows. An exponent follows a number, a symbol or a short unit.
_BEFORE_A_NOTE = re.compile(r"(?:[.,;:?!”]|[a-z]{4})$")


def without_ligatures(text: str) -> str:
    return text.translate(_LIGATURES)


def script(text: str, *, raised: bool, after: str = "") -> str:
    """A superscript or subscript in Unicode, or nothing if it is a note's mark. `after` is the text before it."""
    text = text.replace("−", "-")
    if raised and _NOTE_MARK.fullmatch(text) and _BEFORE_A_NOTE.search(after[-4:]):
        return ""
    table = _RAISED if raised else _LOWERED
    signs = text.replace("–", "-")
    if all(character in table and not character.isalpha() for character in signs):
        return "".join(table[character] for character in signs)
    return text


def close_gaps(text: str) -> str:
    """Remove the empty brackets and the spaces that are left where citations were taken out."""
    text = re.sub(r"(?<!\S)[(\[](?:[\s,;–-]|e\.g\.|see|also|cf\.){0,40}[)\]]", "", " ".join(text.split()))
    return re.sub(r" +(?=[.,;:)](?:\s|$))", "", text).replace("  ", " ").strip()


class Unwrapper:
    """Joins the lines of a paragraph. A line-end hyphen stays if the text has it elsewhere, or parts two words."""

    def __init__(self, whole_text: str) -> None:
        self._text = whole_text

    @cached_property
    def _words(self) -> frozenset[str]:
        unbroken = re.sub(r"-\n\s*\w+", "0", self._text.lower())
        return frozenset(_WORD.findall(unbroken))

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in filter(None, map(str.strip, lines)):
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def _ending(self, line: str, following: str) -> str:
        if line.endswith("\xad"):
            return line[:-1]
        if line[-1] not in "-‐–—" or not line[-2:-1].strip() or line.endswith("--"):
            return line + " "
        before, after = line[:-1].rsplit(maxsplit=1)[-1].lstrip("([“\"'‘"), _WORD.match(following)
        if line[-1] in "–—" or not after:
            return line
        if after[0] in {"and", "or", "to"} and before.lower() not in {"in", "on"}:
            return line + " "  # "pre- and post-processing"
        return line if self._is_compound(before, after[0]) else line[:-1]

    def _is_compound(self, before: str, after: str) -> bool:
        first, second = before.rsplit("-", 1)[-1], after.split("-")[0]
        left, right = first.lower(), second.lower()
        if left + right in self._words or f"{before}{after}".lower() in self._words:
            return False
        if f"{left}-{right}" in self._words or f"{before}-{after}".lower() in self._words:
            return True
        if len(first) < 2 or not (first + second).isalpha() or second[0].isupper() != first.isupper():
            return True
        known = _vocabulary()
        halves_are_words = all(half in known or (len(half) > 3 and half in self._words) for half in (left, right))
        return halves_are_words and len(right) > 2 and right not in _SUFFIXES and left + right not in known


@cache
def _vocabulary() -> frozenset[str]:
    lines = files(__package__).joinpath("words.txt").read_text("utf-8").splitlines()
    return frozenset(line for line in lines if not line.startswith("#"))
