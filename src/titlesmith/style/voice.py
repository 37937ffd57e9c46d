"""Verbs in the passive voice."""

import re
from collections.abc import Iterator

from titlesmith.style.title import Title


def find_passives(title: Title) -> Iterator[str]:
    yield from re.findall(r"\b(?:is|are|was|were|be|been) \w+ed\b", title.text, re.I)
