"""What a paper's author should be told before its titles."""

import re
from collections.abc import Iterator

from titlesmith.paper import Pool
from titlesmith.words import FUNCTION_WORDS

MAX_TEXT_CHARS = 1_000_000
_SAMPLE_CHARS = 4000
# These are words of German, Dutch or the Romance languages too.
_ENGLISH_ONLY = FUNCTION_WORDS - {"a", "an", "as", "do", "in", "is", "of", "on", "over", "was", "we", "via", "has"}


def warnings_about(pool: Pool, wanted: int) -> Iterator[str]:
    if language := _foreign_language(pool.source[:_SAMPLE_CHARS]):
        yield f"The text does not seem to be English (it reads as '{language}'). The model knows only English."
    if unread := pool.unread.split():
        start = " ".join(unread[:8])[:80]
        yield f"The text is longer than the model reads: {len(unread)} words were not read, from “{start}…”."
    if 0 < len(pool.candidates) < wanted:
        others = " or failed ".join(["had the same words", *pool.obstacles[:3]])
        yield f"Only {len(pool.candidates)} of the {wanted} titles asked for: the other candidates {others}."


def why_no_title(pool: Pool) -> str:
    if language := _foreign_language(pool.source[:_SAMPLE_CHARS]):
        return f"No title was found: the text does not seem to be English (it reads as '{language}')."
    return f"No title was found: every candidate failed {' or '.join(pool.obstacles) or 'to be a title'}."


def _foreign_language(text: str) -> str | None:
    found = re.findall(r"\w+", text.lower())
    # The identifier takes longer to load than a title takes to write, so plainly English text is not shown to it.
    if sum(word in _ENGLISH_ONLY for word in found) >= 0.08 * len(found):
        return None
    import py3langid

    language = str(py3langid.classify(text)[0])
    return None if language == "en" else language
