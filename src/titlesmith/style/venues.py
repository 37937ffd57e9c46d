"""What journals and conferences ask of a title."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Violation
from titlesmith.style.abbreviations import find_abbreviations
from titlesmith.style.casing import miscased
from titlesmith.style.title import FORMULA, Title

_MATHS_SIGNS = r"\u0370-\u03ff\u1d2c-\u1d6a\u2070-\u209f\u2100-\u214f\u2190-\u22ff²³¹±×÷=<>^"
_TYPED = str.maketrans({"–": "--", "—": "---", "−": "-", "‐": "-", "‑": "-", "‘": "'", "’": "'", "“": '"', "”": '"'})


def _matches(pattern: str) -> Callable[[Title], Iterable[str]]:
    return lambda title: (match[0] for match in re.finditer(pattern, title.text))


def _punctuation(title: Title) -> Iterator[str]:
    """Hyphens, apostrophes and the points inside a word or number are spelling."""
    return (mark[0] for mark in re.finditer(r"[:;?!()\[\]\"“”—]|,(?!\d)|(?<!\b\w)\.(?!\w)| [-–]+ ", title.prose))


_BANS: dict[str, tuple[Callable[[Title], Iterable[str]], str]] = {
    "numbers": (_matches(r"(?<![\w.,-])\d+(?:[.,]\d+)*(?![\w])"), "takes no numbers in a title"),
    "acronyms": (find_abbreviations, "takes no acronyms in a title"),
    "punctuation": (_punctuation, "takes no punctuation in a title"),
    "latex": (_matches(rf"{FORMULA.pattern}|\\(?:[A-Za-z]+|\S)(?:\{{[^{{}}]*\}})?"), "takes no LaTeX: use Unicode"),
    "maths": (
        _matches(rf"{FORMULA.pattern}|(?<![^\s-])[^\s$-]*[{_MATHS_SIGNS}][^\s:,$-]*"),
        "takes no maths or symbols in a title: use words",
    ),
    "non_ascii": (_matches(r"(?<!\w)\w*[^\x00-\x7f]+\w*"), "takes only ASCII: write accents and symbols as TeX"),
    "capitals": (
        lambda title: [title.text] if title.prose.isupper() and len(title.words) > 1 else [],
        "takes no title in capitals throughout",
    ),
}


@dataclass(frozen=True)
class Venue:
    """One entry of `data/venues.toml`, which explains the fields."""

    name: str
    label: str
    source: str
    max_words: int | None = None
    max_chars: int | None = None
    case: str | None = None
    math: str | None = None
    minor_words: tuple[str, ...] = ()
    bans: tuple[str, ...] = ()

    def violations(self, title: str) -> list[Violation]:
        """Where a title departs from what the venue asks."""
        faults = dict.fromkeys(self._faults(Title(title.strip())))
        return [Violation("venue", text, f"{self.label} {demand}.") for text, demand in faults]

    def _faults(self, title: Title) -> Iterator[tuple[str, str]]:
        if self.max_words and len(title.words) > self.max_words:
            yield title.text, f"allows {self.max_words} words, and this has {len(title.words)}"
        if self.max_chars and (length := len(unicodedata.normalize("NFC", title.text))) > self.max_chars:
            yield title.text, f"allows {self.max_chars} characters, and this has {length}"
        for ban in self.bans:
            find, demand = _BANS[ban]
            yield from ((text, demand) for text in find(title))
        if self.case and (slip := miscased(title.text, self.case, self)):
            yield slip[0], f"uses {self.case} case, as in “{slip[1]}”"

    def spell(self, title: str) -> str:
        """The title in characters that the venue accepts."""
        if "non_ascii" not in self.bans or title.isascii():
            return title
        from anyascii import anyascii
        from pylatexenc.latexencode import UnicodeToLatexEncoder

        from titlesmith.notation import to_tex

        encoder = UnicodeToLatexEncoder(
            non_ascii_only=True,
            replacement_latex_protection="braces-all",
            unknown_char_policy=anyascii,
            unknown_char_warning=False,
        )
        return str(encoder.unicode_to_latex(to_tex(title.translate(_TYPED))))


def _load() -> Iterator[Venue]:
    for name, facts in tomllib.loads((Path(__file__).parent / "data" / "venues.toml").read_text("utf-8")).items():
        lists = {key: tuple(value) for key, value in facts.items() if isinstance(value, list)}
        yield Venue(name, **facts | lists)


VENUES = {venue.name: venue for venue in _load()}


def find_venue(name: str | Venue) -> Venue:
    """The venue of this name, in any letter case and with any separator."""
    if isinstance(name, Venue):
        return name
    for venue in VENUES.values():
        if re.sub(r"[\W_]", "", str(name).lower()) == venue.name.replace("-", ""):
            return venue
    raise TitlesmithError(f"There is no venue '{name}'. The venues are {', '.join(VENUES)}.")
