"""Verbs in the passive voice: a form of "be" or "get", then a past participle that does not describe a noun."""

from collections.abc import Iterator

from titlesmith.style.lexicon import FUNCTION_WORDS, word_class
from titlesmith.style.title import Title, Token, run_from

_BE = {"is", "are", "was", "were", "isn't", "aren't", "wasn't", "weren't"}
_AUXILIARIES = _BE | {"be", "been", "being", "get", "gets", "got", "getting"}
_ADVERBS, _PREPOSITIONS = word_class("adverbs"), word_class("prepositions")
_IRREGULAR, _NOT_PARTICIPLES, _STATES, _WITH_COMPLEMENT, _PREFIXES = (
    word_class(name, "passive")
    for name in ("irregular_participles", "not_participles", "states", "with_complement", "prefixes")
)
_ASKING = {"how", "why", "when", "where"}


def find_passives(title: Title) -> Iterator[str]:
    """Each from its auxiliary to its participle."""
    end = 0
    for i, token in enumerate(title.tokens):
        if token.lower not in _AUXILIARIES or token.start < end or token.before == "-" or token.after != " ":
            continue
        clause = run_from(title.tokens, i, 14)
        asks = i == 0 or token.before != " " or title.tokens[i - 1].lower in _ASKING
        inverted = asks and token.lower in _BE and "?" in title.prose[token.end :]
        if participle := _after_subject(clause) if inverted else _after_adverbs(clause):
            end = participle.end
            yield title.quote(token, participle)


def _after_adverbs(clause: list[Token]) -> Token | None:
    """Sleep *is* not strongly *impaired*."""
    for i, token in enumerate(clause[1:], 1):
        if _is_verb(clause, i):
            return token
        if not (_is_adverb(token) or token.lower in _PREFIXES or token.lower == "being"):
            break
    return None


def _after_subject(clause: list[Token]) -> Token | None:
    """How *are* memories *stored*? But not: is graphene a material *made* for chips?"""
    if clause[1:] and clause[1].lower == "there":
        return None
    for i, token in enumerate(clause[2:], 2):
        previous = clause[i - 1].lower
        if token.lower in {"a", "an", "the", "that", "which", "when", "to"} and previous not in _PREPOSITIONS:
            break
        if _is_verb(clause, i) and previous not in FUNCTION_WORDS - {"it", "they", "we", "you", "being"}:
            return token
    return None


def _is_verb(clause: list[Token], i: int) -> bool:
    token, following = clause[i], clause[i + 1] if i + 1 < len(clause) else None
    word = token.lower
    if not _is_participle(word) or token.after.startswith("-") or token.text[1:] not in (word[1:], word[1:].upper()):
        return False
    if token.before != " " and clause[i - 1].lower not in _PREFIXES:  # graph-based
        return False
    if following and following.lower == "by":
        return True
    if word in _STATES or (
        word.startswith("un") and not word.startswith(("under", "uncov", "unveil", "unlock", "unif"))
    ):
        return False
    # Straight before a noun it is an adjective: transformers are learned optimizers.
    return (
        following is None
        or word in _WITH_COMPLEMENT
        or following.lower in FUNCTION_WORDS
        or following.lower in {"using", "following", "according", "prior", "due"}
        or _is_adverb(following)
    )


def _is_participle(word: str) -> bool:
    return word in _IRREGULAR or (word.endswith("ed") and len(word) > 3 and word not in _NOT_PARTICIPLES)


def _is_adverb(token: Token) -> bool:
    return token.lower in _ADVERBS or token.lower.endswith("ly")
