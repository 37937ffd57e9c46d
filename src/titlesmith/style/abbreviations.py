"""Acronyms and other short forms."""

import re
from collections.abc import Iterator

from titlesmith.style.title import Title


def find_abbreviations(title: Title) -> Iterator[str]:
    for token in title.tokens:
        if re.search("[A-Z]{2}", token.text) and not re.fullmatch("[IVX]+", token.text):
            yield title.quote(token, token)
