"""The options of `suggest`, checked once for the library, the command and the web page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from titlesmith.constraints import Constraints
from titlesmith.errors import TitlesmithError
from titlesmith.notation import to_tex, to_unicode
from titlesmith.style import Limits, find_venue, recase

MAX_TITLES = 20
MAX_TERMS = 50
MAX_TERM_CHARS = 200
_CHOICES = {
    "rank_by": ("combined", "ranker", "generator"),
    "case": ("title", "sentence", None),
    "math": ("unicode", "tex", None),
    "part": ("abstract", "conclusion", "both", "full"),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    n: int = 5
    max_words: int | None = None
    max_chars: int | None = None
    require: str | Sequence[str] = ()
    avoid: str | Sequence[str] = ()
    form: str | None = None
    rank_by: str = "combined"
    venue: str | None = None
    case: str | None = None
    """Title case, unless the venue has its own."""
    math: str | None = None
    """Unicode, unless the venue wants TeX."""
    part: str = "abstract"
    limits: Limits | None = None
    constraints: Constraints = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.n, int) or not 1 <= self.n <= MAX_TITLES:
            raise TitlesmithError(f"n must be a whole number from 1 to {MAX_TITLES}, not {self.n!r}.")
        for name in "max_words", "max_chars":
            if (limit := getattr(self, name)) is not None and (not isinstance(limit, int) or limit < 1):
                raise TitlesmithError(f"{name} must be a whole number, 1 or more, not {limit!r}.")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                known = ", ".join(filter(None, choices))
                raise TitlesmithError(f"{name} must be one of {known}, not {getattr(self, name)!r}.")
        venue = find_venue(self.venue) if self.venue else None
        constraints = Constraints(
            _least(self.max_words, venue.max_words if venue else None),
            _least(self.max_chars, venue.max_chars if venue else None),
            _terms("require", self.require),
            _terms("avoid", self.avoid),
            self.form,
            venue and replace(venue, case=None),  # `present` sets the casing, knowing the abstract's names
        )
        object.__setattr__(self, "constraints", constraints)

    def present(self, title: str, source: str, typed: str) -> str:
        """A Unicode title in the casing and notation asked for. `typed` is the source with its TeX."""
        venue = find_venue(self.venue) if self.venue else None
        title = recase(title, self.case or (venue and venue.case) or "title", source, venue)
        if (self.math or (venue and venue.math)) == "tex":
            title = to_tex(title, typed)
        return venue.spell(title) if venue else title


def _least(*limits: int | None) -> int | None:
    return min(filter(None, limits), default=None)


def _terms(name: str, given: str | Sequence[str] | None) -> tuple[str, ...]:
    terms = [given] if isinstance(given, str) else list(given or ())
    if len(terms) > MAX_TERMS or any(not isinstance(term, str) or len(term) > MAX_TERM_CHARS for term in terms):
        raise TitlesmithError(
            f"{name} takes at most {MAX_TERMS} terms, each text of at most {MAX_TERM_CHARS} characters."
        )
    return tuple(dict.fromkeys(filter(None, map(to_unicode, terms))))
