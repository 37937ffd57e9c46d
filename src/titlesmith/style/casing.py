"""Title case and sentence case."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from titlesmith.errors import TitlesmithError
from titlesmith.style.evidence import evidence_in
from titlesmith.style.lexicon import is_ordinary, word_class, word_list
from titlesmith.style.spelling import has_known_spelling, spell
from titlesmith.style.title import MATHS, Token, hide_maths, is_shouted, tokenize

if TYPE_CHECKING:
    from titlesmith.style.venues import Venue

_MINOR_WORDS, _BORROWED = word_class("minor_words", "casing"), word_class("borrowed", "casing")
_SHORT_FORMS = word_class("short_forms") | {"st", "mt", "dr", "no"}


def recase(title: str, case: str, source: str = "", venue: "Venue | None" = None) -> str:
    """Put a title in "title" or "sentence" case, changing nothing else. `source` shows which words are names."""
    if case not in ("title", "sentence"):
        raise TitlesmithError(f"There is no case '{case}'. Use title or sentence.")
    prose = hide_maths(title)
    tokens = tokenize(_quieten(prose, source) if is_shouted(prose) else prose)
    minor_words = (venue and venue.minor_words) or _MINOR_WORDS
    letters = list(title)
    for i, (token, spelling) in enumerate(zip(tokens, spell(tokens, evidence_in(source)), strict=True)):
        word = spelling.text
        if case == "title" and _follows_symbol(tokens, i) and word.islower():
            word = token.text  # k-means and k-Means are both in use
        elif not spelling.fixed and (_opens(tokens, i) or (case == "title" and _is_major(tokens, i, minor_words))):
            word = word[0].upper() + word[1:]
        if len(word) == len(token.text):  # ß has no capital of one letter
            for at, letter in enumerate(word, token.start):
                if letter.lower() == title[at].lower():
                    letters[at] = letter
    return "".join(letters)


def miscased(title: str, case: str, venue: "Venue") -> tuple[str, str] | None:
    """The stretch of a title that is in the wrong case, and the title put right.

    With no abstract to show what is a name, a few capitals in sentence case have the benefit of the doubt.
    """
    right = recase(title, case, venue=venue)
    tokens = tokenize(hide_maths(title))
    plain = [
        (i, token) for i, token in enumerate(tokens) if is_ordinary(token.bare) and (i == 0 or not _opens(tokens, i))
    ]
    wrong = [token for _, token in plain if title[token.start : token.end] != right[token.start : token.end]]
    if case == "sentence":
        raised = [token for token in wrong if token.text[0].isupper()]
        lower = [token for _, token in plain if token.text.islower() and token.lower not in _MINOR_WORDS]
        wrong = raised if len(raised) > len(lower) else [token for token in wrong if token is tokens[0]]
    return (title[wrong[0].start : wrong[-1].end], right) if wrong else None


def _quieten(prose: str, source: str) -> str:
    """A title in capitals throughout, with capitals left only on what may be an acronym or a symbol."""
    evidence = evidence_in(source)

    def quiet(token: Token) -> str:
        if token.text in word_list("names") or len(token.lower) != len(token.text):
            return token.text
        known = evidence.alone(token) or has_known_spelling(token.bare)
        is_symbol = len(token.text) == 1 or not token.bare.isalpha() or (len(token.text) <= 5 and not known)
        return token.text if is_symbol or re.fullmatch("[IVX]+", token.text) else token.text.lower()

    tokens = tokenize(prose)
    return tokens[0].before + "".join(quiet(token) + token.after for token in tokens)


def _opens(tokens: list[Token], i: int) -> bool:
    """Whether a word is the first of the title, of its subtitle or of a sentence."""
    if i == 0 or re.search(r"[:?!]\S*\s", tokens[i].before):
        return True
    previous = tokens[i - 1]
    is_initial = len(previous.text) == 1 and previous.text.isalpha() and previous.text not in "IVX"
    return bool(re.search(r"\.\S*\s", tokens[i].before)) and not is_initial and previous.lower not in _SHORT_FORMS


def _follows_symbol(tokens: list[Token], i: int) -> bool:
    previous = tokens[i - 1].text
    is_symbol = (len(previous) == 1 and previous.isalpha() and previous.lower() != "a") or set(previous) == {MATHS}
    return i > 0 and tokens[i].before == "-" and is_symbol


def _is_major(tokens: list[Token], i: int, minor_words: Collection[str]) -> bool:
    token = tokens[i]
    if token.lower not in minor_words or i == len(tokens) - 1:
        return True
    # In-Context and Follow-Up, but State-of-the-Art.
    if (token.before == "-") != token.after.startswith("-") and token.lower not in ("a", "and", "of", "the"):
        return True
    ends_part, after_dash = re.match(r"[:?!]", token.after), re.search(r"—|---|\s[-–]+\s", token.before)
    return bool(ends_part or after_dash) or f"{token.lower} {tokens[i + 1].lower}" in _BORROWED
