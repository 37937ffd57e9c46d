"""How an abstract capitalises its words, where that says something about the words themselves."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from titlesmith.style.lexicon import FUNCTION_WORDS, is_ordinary, word_class
from titlesmith.style.title import Token, hide_maths, run_from, tokenize

_INSTITUTIONS = word_class("institutions", "casing")
_SENTENCE_BREAK = re.compile(r"[.?!:•“\"]")
_LABEL = re.compile(r"(?:\d|[a-e]|[iv]+)\) |(?i:abstract|background|objectives?|aims?|methods?|results|conclusions?) ")
_LONGEST_EXPANSION = 10


class Evidence:
    """The spellings of a text's words, leaving out capitals that only open a sentence or explain an acronym."""

    def __init__(self, source: str) -> None:
        tokens = tokenize(hide_maths(source))
        expansions = {word for i in range(len(tokens)) for word in _expansion(tokens, i)}
        expansions |= _terms_of_art(tokens)
        self._alone: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._beside: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        for i, token in enumerate(tokens):
            spelling = token.text[: len(token.bare)]
            opens = (
                i == 0 or _SENTENCE_BREAK.search(token.before) or _LABEL.fullmatch(tokens[i - 1].text + token.before)
            )
            plain_capital = spelling[0].isupper() and not any(map(str.isupper, spelling[1:]))
            if plain_capital and (opens or token.bare in expansions):
                continue
            self._alone[token.bare][spelling] += 1
            for key in _settings(tokens, i):
                self._beside[key][spelling] += 1

    def alone(self, token: Token) -> str | None:
        """The word's commonest spelling; lower case if that is as common."""
        return _commonest(self._alone.get(token.bare, Counter()))

    def beside(self, tokens: list[Token], i: int) -> str | None:
        """Its spelling next to the same neighbours, which tells "Hall effect" from "concert hall"."""
        return _commonest(sum((self._beside.get(key, Counter()) for key in _settings(tokens, i)), Counter()))


@lru_cache(maxsize=16)
def evidence_in(source: str) -> Evidence:
    """Cached, because every candidate for a paper is cased against the same abstract."""
    return Evidence(source)


def _commonest(spellings: Counter[str]) -> str | None:
    return max(spellings, key=lambda spelling: (spellings[spelling], spelling), default=None)


def _settings(tokens: list[Token], i: int) -> list[tuple[str, str, str]]:
    left = [(tokens[i - 1].bare, tokens[i].bare, "")] if i and tokens[i].before in (" ", "-", "–") else []
    right = [("", tokens[i].bare, token.bare) for token in run_from(tokens, i, 2)[1:]]
    return [key for key in left + right if (key[0] or key[2]) not in FUNCTION_WORDS]


def _expansion(tokens: list[Token], i: int) -> list[str]:
    """The ordinary words that spell out the acronym at `i`: "Large Language Models (LLMs)", or the other way round."""
    acronym = tokens[i]
    if sum(map(str.isupper, acronym.text)) < 2:
        return []
    if acronym.before.endswith("("):
        nearby = tokens[max(0, i - _LONGEST_EXPANSION) : i][::-1]
        gaps = [" ", *(token.after for token in nearby[1:])]
    elif acronym.after.strip() in ("(", ",", ":"):
        nearby = tokens[i + 1 : i + 1 + _LONGEST_EXPANSION]
        gaps = [" ", *(token.before for token in nearby[1:])]
    else:
        return []
    words = []
    for token, gap in zip(nearby, gaps, strict=False):
        if gap not in (" ", "-", "–"):
            break
        if token.text[0].isupper():
            words.append(token.bare)
    letters = acronym.lower
    if _INSTITUTIONS.intersection(words) or sum(word[0] in letters for word in words) < min(2, len(words)):
        return []
    return [word for word in words if word[0] in letters and is_ordinary(word)]


def _terms_of_art(tokens: list[Token]) -> set[str]:
    """The words of a term such as Bayesian Model Averaging, half of which the text elsewhere writes in lower case."""
    lower = {token.text for token in tokens if token.text.islower()}
    runs: list[list[str]] = [[]]
    for token in tokens:
        if token.before not in (" ", "-", "–") or not token.text.istitle():
            runs.append([])
        if token.text.istitle() and token.lower not in FUNCTION_WORDS and is_ordinary(token.bare):
            runs[-1].append(token.bare)
    terms = [run for run in runs if len(run) > 1 and _INSTITUTIONS.isdisjoint(run)]
    return {word for run in terms if 2 * len(lower.intersection(run)) >= len(run) for word in run}
