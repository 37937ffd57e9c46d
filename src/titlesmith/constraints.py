"""What an author demands of every title."""

import re
from dataclasses import dataclass
from functools import lru_cache

from titlesmith.errors import TitlesmithError
from titlesmith.forms import FORMS, LONG_WORDS, has_form
from titlesmith.notation import to_unicode
from titlesmith.style import Venue


@dataclass(frozen=True)
class Constraints:
    max_words: int | None = None
    max_chars: int | None = None
    require: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    form: str | None = None
    venue: Venue | None = None

    def __post_init__(self) -> None:
        if conflict := self._conflict():
            raise TitlesmithError(f"These constraints are impossible: {conflict}.")

    def breach(self, title: str) -> str | None:
        """The first constraint that a finished title breaks, as the user would write it."""
        readable = to_unicode(title)
        if self.max_words and len(title.split()) > self.max_words:
            return f"--max-words {self.max_words}"
        if self.max_chars and len(title) > self.max_chars:
            return f"--max-chars {self.max_chars}"
        if missing := self.missing(readable):
            return f"--require '{missing[0]}'"
        for term in self.avoid:
            if _pattern(inflections(term)).search(readable):
                return f"--avoid '{term}'"
        if self.form and not has_form(readable, self.form):
            return f"--form {self.form}"
        if self.venue and self.venue.violations(title):
            return f"--venue {self.venue.name}"
        return None

    def missing(self, title: str) -> list[str]:
        return [term for term in self.require if not _pattern((term,)).search(title)]

    def word_budget(self) -> float:
        """About how many words fit. A word of a title takes eight characters or so, with its space."""
        return min(self.max_words or float("inf"), (self.max_chars or float("inf")) / 8)

    def _conflict(self) -> str | None:
        wanted = " ".join(term for term in self.require if not any(term in t and term != t for t in self.require))
        for term in self.avoid:
            if any(_pattern(inflections(term)).search(required) for required in self.require):
                return f"'{term}' is both required and avoided"
        if self.max_words and len(wanted.split()) > self.max_words:
            return f"the required terms alone have more than {self.max_words} words"
        if self.max_chars and len(wanted) > self.max_chars:
            return f"the required terms alone have more than {self.max_chars} characters"
        if self.form is not None and self.form not in FORMS:
            return f"there is no form '{self.form}'; the forms are {', '.join(FORMS)}"
        if self.form == "long" and (self.max_words or LONG_WORDS) < LONG_WORDS:
            return f"a long title has {LONG_WORDS} words or more, but at most {self.max_words} are allowed"
        if self.form in ("question", "subtitle") and self.venue and "punctuation" in self.venue.bans:
            return f"a {self.form} needs punctuation, which {self.venue.label} does not take"
        return None


def inflections(term: str) -> tuple[str, ...]:
    """Whoever avoids "model" does not want "models" or "modelling" either."""
    if not term[-1].isalpha() or len(term) < 3:
        return (term,)
    root = term.removesuffix("e")
    endings = [f"{term}s", f"{term}es", f"{root}ed", f"{root}ing", f"{term}{term[-1]}ed", f"{term}{term[-1]}ing"]
    return (term, *endings, *([f"{term[:-1]}ies"] if term.endswith("y") else []))


@lru_cache(maxsize=256)
def _pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    spellings = "|".join(r"[\s\-–]".join(map(re.escape, re.split(r"[\s\-–]", term))) for term in terms)
    return re.compile(rf"(?<![^\W_])(?:{spellings})(?![^\W_])", re.I)
