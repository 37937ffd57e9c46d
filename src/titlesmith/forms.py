"""The shapes a title can take. A generator names the form first and then writes the title, so one can be asked for."""

import re

# Each is one token for T5 and BART. Ordinary words rather than spare token ids: their embeddings are already far apart.
FORM_TOKENS = ("short", "medium", "long", "full", "name", "topic", "statement", "question")

# What users can ask for, and the tokens that lead there.
FORMS = {
    "short": ("short",),
    "long": ("long", "full"),
    "subtitle": ("name", "topic"),
    "statement": ("statement",),
    "question": ("question",),
}
SHORT_WORDS = 7
LONG_WORDS = 11

# Verbs of findings that titles seldom use as nouns. With no tagger, an "-s" form or an auxiliary is taken as finite.
_VERBS = (
    "abolish|accelerate|achieve|activate|affect|alleviate|allow|alter|ameliorate|amplif|attenuate|beat|boost|break|"
    "confirm|constrain|contribute|create|define|depend|destabilize|determine|differ|disrupt|drive|emerge|enable|encode|"
    "enhance|exhibit|explain|expose|facilitate|fail|favor|favour|follow|generate|govern|help|hinder|identif|impair|"
    "impl|improve|increase|decrease|indicate|induce|inhibit|lead|learn|lower|make|matter|mediate|meet|mitigate|modulate|"
    "outperform|predict|preserve|prevent|produce|promote|protect|provide|reduce|reflect|regulate|remain|require|reshape|"
    "resolve|restore|reveal|shorten|show|stabilize|suffice|suggest|suppress|sustain|trigger|uncover|underlie|unlock|"
    "unveil|yield"
)
_NOUNS_TOO = "matter|lower|lead|drive|yield|trigger|boost|increase|decrease|break"
_FINITE = re.compile(
    rf"\s(?:is|are|was|were|has|have|does|do|did|can|cannot|could|may|must|should|will|(?:{_VERBS})(?:s|es|ies))\s"
    rf"|[a-z]s\s(?!(?:{_NOUNS_TOO})\s)(?:{_VERBS})y?\s",
    re.I,
)
_COINING = re.compile(
    r"\b(?:introduce|propose|present|develop|release|describe)(?:s|e?d)? "
    r"([A-Z][A-Za-z0-9]*(?:[-+][A-Za-z0-9]+)*)(?:[,:]| [-(])"
)
_SUBORDINATE = re.compile(r"\b(that|which|whose|when|where|how|why|what|who)\b", re.I)


def form_token(title: str) -> str:
    """The one token that describes a title best."""
    head, colon, _ = title.partition(": ")
    if "?" in title:
        return "question"
    if colon:
        return "name" if len(head.split()) <= 2 else "topic"
    if _is_statement(title):
        return "statement"
    words = len(title.split())
    return "short" if words <= SHORT_WORDS else "medium" if words < LONG_WORDS else "long" if words < 14 else "full"


def has_form(title: str, form: str) -> bool:
    """Whether a title is what a user who asks for this form expects."""
    return {
        "short": len(title.split()) <= SHORT_WORDS,
        "long": len(title.split()) >= LONG_WORDS,
        "subtitle": ": " in title,
        "statement": "?" not in title and _is_statement(title),
        "question": title.endswith("?"),
    }[form]


def coined_name(abstract: str) -> str | None:
    """The name in "we introduce Chorus, a…". Seven authors in ten then open their title with it and a colon."""
    return match[1] if (match := _COINING.search(abstract)) else None


def _is_statement(title: str) -> bool:
    verb = _FINITE.search(title)
    return verb is not None and not _SUBORDINATE.search(title[: verb.end()])
