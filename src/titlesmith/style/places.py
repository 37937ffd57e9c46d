"""Places on Earth. Many share a name with a word, a person or a thing, so a name's neighbours decide."""

import re
from collections.abc import Iterator
from functools import cache

from titlesmith.style.lexicon import FUNCTION_WORDS, fold, is_ordinary, word_class, word_list
from titlesmith.style.title import Title, Token, run_from

_FEATURES, _FEATURES_BEFORE, _LOCAL_NOUNS, _DIRECTIONS, _NOT_NAMES, _ACRONYMS = (
    word_class(name, "places")
    for name in ("features", "features_before", "local_nouns", "directions", "not_names", "acronyms")
)
_LOCATIVES, _WEAK_LOCATIVES, _NAMESAKES, _DISTANT_NAMESAKES = (
    word_class(name, "places") for name in ("locatives", "weak_locatives", "namesakes", "distant_namesakes")
)
_LARGE, _NEVER = word_class("large", "places"), word_class("none", "places")
_LONGEST_NAME = 5


@cache
def _ranks() -> dict[str, str]:
    """How much each name needs from its neighbours: see `places` in `data/grammar.toml`."""
    ranks = dict(line.split("\t") for line in word_list("places"))
    return ranks | {name: rank for rank in ("large", "small", "shared", "none") for name in word_class(rank, "places")}


def find_places(title: Title) -> Iterator[str]:
    for span in place_spans(title.tokens):
        yield re.sub("['’]s$", "", title.quote(title.tokens[span[0]], title.tokens[span[-1]]))
    yield from re.findall(r"\bU\.(?:S\.A|[SK])\b\.?", title.prose)


def place_spans(tokens: list[Token]) -> Iterator[range]:
    """The positions of each place's words."""
    start = 0
    while start < len(tokens):
        size, rank = _known_name(tokens, start)
        end = start + size
        if feature := _feature(tokens, start, size):
            end, rank = start + feature, "large"
        if rank and _means_the_place(tokens, start, end, rank):
            yield range(start, end)
        start = max(end, start + 1)


def _known_name(tokens: list[Token], start: int) -> tuple[int, str | None]:
    run = run_from(tokens, start, _LONGEST_NAME)
    if run[0].text in _ACRONYMS:
        partners = [token.text for token in tokens[max(start - 1, 0) : start] if token.after == "-"]
        partners += [token.text for token in run[1:2] if token.before == "-"]
        in_acronym = any(partner.isupper() and partner not in _ACRONYMS for partner in partners)  # CS-US
        return (0, None) if in_acronym else (1, "large")
    words = [fold(token.bare) for token in run]
    for size in range(len(run), 0, -1):
        if rank := _ranks().get(" ".join(words[:size])):
            name = run[:size]
            if name[0].text.islower() or name[-1].text.islower():
                # With no capital to go by, only a name that can be nothing else counts.
                is_listed = (size > 1 or "arctic" in words[0]) and " ".join(words[:size]) in _LARGE
                if is_listed or (rank == "large" and len(words[0]) > 2 and not all(map(is_ordinary, words[:size]))):
                    return size, rank
            elif name[0].text[1:].islower() or size > 1 or all(token.text == token.text.upper() for token in tokens):
                return size, rank
    return 0, None


def _feature(tokens: list[Token], start: int, size: int) -> int:
    """The length of a name such as Haifa Bay or Lake Vostok, known or not."""
    run = run_from(tokens, start, size + 3)
    after = max(size, 1)
    if after < len(run) and run[after].bare in _FEATURES and run[after].before == " ":
        is_known = size and run[0].bare not in _NOT_NAMES | _NEVER
        if is_known or (run[after].text[0].isupper() and _is_name(run[0])):
            return after + 1
    if not size and run[0].lower in _FEATURES_BEFORE and run[0].text.istitle():
        at = 2 if run[1:] and run[1].lower == "of" else 1
        if at < len(run) and _is_name(run[at]):
            return at + 1
    return 0


def _is_name(token: Token) -> bool:
    word = token.bare
    return (
        token.text.istitle()
        and word.isalpha()
        and len(word) > 3
        and not (is_ordinary(word) or word in _NOT_NAMES or word.endswith(("al", "ic", "ing", "ed", "ive")))
    )


def _means_the_place(tokens: list[Token], start: int, end: int, rank: str) -> bool:
    following = run_from(tokens, end - 1, 4)[1:]
    phrase = [token.lower for token in following]
    phrase = phrase[: next((i for i, word in enumerate(phrase) if word in FUNCTION_WORDS), len(phrase))]
    is_possessive = tokens[end - 1].lower.endswith("'s")
    if rank == "none" or (not is_possessive and _names_a_thing(phrase)) or _joins_a_surname(tokens, start, end):
        return False
    if rank == "large" or (phrase and phrase[0] in _LOCAL_NOUNS):
        return True
    if tokens[end - 1].after == ", " and end < len(tokens) and _known_name(tokens, end)[1] == "large":
        return True
    if is_possessive or (phrase and not phrase[0].endswith(("ing", "ed"))):
        return False
    cue = tokens[start - 1].lower if start and tokens[start].before == " " else ""
    if cue == "the" and start > 1 and (end - start > 1 or rank == "small"):
        cue = tokens[start - 2].lower
    if cue in ("of", "and") and start > 1:  # the city of Lyon; Oslo and Bergen
        earlier = tokens[start - 2].lower
        return earlier in _LOCAL_NOUNS | _FEATURES or (rank == "small" and (cue == "of" or earlier in _ranks()))
    return cue in _LOCATIVES or cue in _DIRECTIONS or (rank == "small" and cue in _WEAK_LOCATIVES)


def _names_a_thing(phrase: list[str]) -> bool:
    """Whether the words after a place's name make it a thing's name. The search ends at what may be a verb."""
    for word in phrase:
        if word in _DISTANT_NAMESAKES:
            return True
        if word.endswith(("s", "ed", "using")):
            break
    return bool(phrase) and phrase[0] in _NAMESAKES


def _joins_a_surname(tokens: list[Token], start: int, end: int) -> bool:
    """Jordan–Wigner and Paris–Harrington, but not China–India or Africa-wide."""
    partners = [start - 1] if start and tokens[start].before in ("-", "–", "--") else []
    partners += [end] if end < len(tokens) and tokens[end].before in ("-", "–", "--") else []
    return any(
        _is_name(tokens[i]) and tokens[i].text in word_list("names") and _ranks().get(fold(tokens[i].bare)) != "large"
        for i in partners
    )
