"""Acronyms, chemical formulae, gene symbols and short forms with a point."""

import re
from collections.abc import Iterator

from titlesmith.style.lexicon import is_ordinary, word_class, word_list
from titlesmith.style.title import MATHS, Title, Token, is_shouted

_UNITS, _NUMBERED = word_class("units"), word_class("numbered")
_NUMERAL = re.compile(r"(?=[IVXLC])C{0,3}(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})(?:[abcnp]|ax|bc|th)?")
_GROUP = re.compile(r"P?(?:S[ULOp]|GL|GSp|OSp)")
_POINTED = re.compile(rf"(?<![\w.])(?:(?:[A-Za-z]\.){{2,}}|(?i:{'|'.join(word_class('short_forms'))})\.|vs\b)")
_JOINED_WORDS = re.compile(r"(?:Ma?c|De|Di|Du|La|Le|Py|[ie]|[OD]['’])?(?:[A-Z][a-z]{2,}2?)+(?:['’]s)?")
_TAIL = re.compile(r"(?:-(?:\d+(?:\.\d+)?[A-Za-zα-ω]?|[α-ω]\w?|[A-Z]\w*[A-Z]\w*|CoV)(?!\w))*")


def find_abbreviations(title: Title) -> Iterator[str]:
    """Each as it stands in the title, with its number if it has one: COVID-19."""
    shouted, end = is_shouted(title.prose), 0
    for i, token in enumerate(title.tokens):
        if token.start < end or not _looks_abbreviated(token) or _is_numeral(token, title.tokens[i - 1]):
            continue
        if shouted and (is_ordinary(token.bare) or len(token.text) > 6 or token.text.title() in word_list("names")):
            continue
        tail = None if shouted else _TAIL.match(title.prose, token.end)
        end = tail.end() if tail else token.end
        yield re.sub("['’]s$", "", title.text[token.start : end])
    yield from (match[0] for match in _POINTED.finditer(title.prose))


def _looks_abbreviated(token: Token) -> bool:
    letters = re.sub(rf"{MATHS}|['’]s$", "", token.text)
    if letters.lstrip("0123456789") in _UNITS or token.before.endswith(("_", "^", "_{", "^{", "^(", "_(")):
        return False
    if token.after.startswith("(") and _GROUP.match(letters):  # SU(2)
        return False
    if re.fullmatch(r"\dD|\dG", letters):
        return True
    capitals = len(re.findall("[A-Z]", letters))
    if capitals >= 2:
        return not _JOINED_WORDS.fullmatch(letters)
    if symbol := re.fullmatch(r"([A-Z][a-z]{1,3})\d+[a-z]?", letters):  # Nrf2, but not Mask2
        return len(symbol[1]) < 4 or not is_ordinary(symbol[1])
    return bool(re.fullmatch(r"[a-z]{1,4}[A-Z]\d*|[A-Z][a-z]?[₀-₉]+", letters))  # miR, O₂


def _is_numeral(token: Token, previous: Token) -> bool:
    """CI, LV and CV are more often abbreviations, so a numeral with L or C needs its setting."""
    if not _NUMERAL.fullmatch(token.text):
        return False
    in_series = token.after.startswith((".", ":")) and token.before.strip() in (".", "-", "–", ":", ",")
    large = len(token.text) > 3 or token.text.startswith(("XL", "LX"))
    return not re.search("[LC]", token.text) or large or in_series or previous.lower in _NUMBERED
