"""What a heading says about the text under it."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

_ROLES = {
    role: re.compile("|".join(patterns))
    for role, patterns in tomllib.loads(files(__package__).joinpath("headings.toml").read_text("utf-8")).items()
}
_LABEL = _ROLES.pop("label")
_NUMBER = re.compile(r"(?:(?P<digits>\d{1,2}(?:\.\d{1,2}){0,3})[.)]?(?: \|)?|[IVX]{1,5}[.)]|(?P<letter>[A-H])[.)])\s+")
KEYWORDS = re.compile(
    r"(?:additional |author )?(?:key[ -]?words?(?: and phrases)?|index terms|ccs concepts|subject headings"
    r"|categories and subject descriptors|(?:\d{4} )?mathematics subject classification"
    r"|(?:jel|pacs|msc)(?: (?:classification|codes?|numbers?))*)(?:\s*(?:[:.—–]|-+\s|$)|\s+(?-i:[A-Z]))",
    re.IGNORECASE,
)
BODY = frozenset({"opening", "middle", "conclusion"})


def words_of(text: str) -> str:
    """A text's words alone, for comparing two spellings of it."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold().replace("&", " and ")))


def unnumbered(heading: str) -> str:
    number = _NUMBER.match(heading)
    return heading[number.end() :] if number else heading


def depth(heading: str) -> int:
    """1 for "2 Methods" and "II. Methods", 2 for "2.1 Data" and "A. Data", and 0 if there is no number."""
    number = _NUMBER.match(heading)
    if not number:
        return 0
    return 2 if number["letter"] else (number["digits"] or "").count(".") + 1


def role(heading: str) -> str | None:
    """The key of headings.toml that a heading belongs to, if any."""
    return _role(heading) if len(heading) < 80 else None


@lru_cache(maxsize=1024)
def _role(heading: str) -> str | None:
    words = words_of(re.sub(r"\(\D{0,20}\d+[^()]*\)", "", unnumbered(heading)))  # "Abstract (250 words)"
    return next((name for name, pattern in _ROLES.items() if pattern.fullmatch(words)), None)


def is_label(heading: str) -> bool:
    """Whether a structured abstract could have a part of this name."""
    return len(heading) < 80 and not depth(heading) and bool(_LABEL.fullmatch(words_of(heading)))


def has_label(paragraph: str) -> bool:
    """Whether a paragraph opens as a part of a structured abstract does: "Results: We found"."""
    return is_label(re.split(r"[:.—]", paragraph[:80], maxsplit=1)[0])


def is_heading(line: str) -> bool:
    """Whether a line is a heading by its words alone."""
    return (unnumbered(line)[:1].isupper() and bool(role(line) or is_label(line))) or line.startswith("a b s t r")
