"""Mending the slips of punctuation and grammar that generators often make."""

import re

from titlesmith.style.lexicon import FUNCTION_WORDS, is_ordinary

# Elsewhere "a" may be a symbol, as in "chlorophyll a absorption".
_ARTICLE = re.compile(r"(^|: |\b(?:of|for|in|on|with|via|using|from|as|to|by|towards?) )([Aa])n? ([A-Za-z][a-z]{2,})\b")


def tidy(title: str, form: str) -> str:
    title = re.sub(r" ([,:;?])", r"\1", title).strip(" ,;:-")
    title = re.sub(r"(?<!\.\w) ?\.$", "", title)
    opening, *subtitles = title.split(": ")
    if subtitles:
        title = f"{opening}: {max(subtitles, key=len)}"
    title = _ARTICLE.sub(_agreeing, title)
    asks = re.match(
        r"(?:how|what|why|when|where|which|who|can|do|does|did|is|are|should|will)\b[^:?]*\??$", title, re.I
    )
    if form == "question" and asks:
        return f"{title.removesuffix('?')}?"
    # Told to ask, a model may only put the mark after a plain phrase.
    return title.removesuffix("?") if form == "question" and re.match(r"(?:an?|the) [^:]*$", title, re.I) else title


def _agreeing(match: re.Match[str]) -> str:
    """The article that fits the next word, where its spelling shows its sound: not so in "hour", "unit" or "one"."""
    before, article, word = match.groups()
    lower = word.lower()
    if lower in FUNCTION_WORDS or not is_ordinary(lower) or lower.startswith(("h", "u", "x", "eu", "ew", "on", "nth")):
        return match[0]
    return f"{before}{article}{'n' if lower[0] in 'aeio' else ''} {word}"
