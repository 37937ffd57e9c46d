"""The six rules of Callegari et al. (2023), section 4, and the linguistic score."""

import re
from collections.abc import Callable, Iterable, Iterator

from titlesmith.paper import Check, Violation
from titlesmith.style.abbreviations import find_abbreviations
from titlesmith.style.limits import PRESETS, Limits
from titlesmith.style.places import find_places
from titlesmith.style.title import MATHS, Title
from titlesmith.style.venues import Venue, find_venue
from titlesmith.style.voice import find_passives

# A dash that joins two names or numbers (Bose–Einstein, 2010–2020) does a hyphen's work. One with a space on both
# sides, or a long one, breaks the sentence.
_DASH = re.compile(
    r"[—―]|-{3,}|(?<!\S)[-–]+(?!\S)|(?<=\w)(?:–|--)(?= )|(?<= )(?:–|--)(?=[^\W\d])"
    r"|(?<=[a-z])-(?= (?!And|Or|To|Vs|Versus|But)[A-Z]| an? )"
)
_TERM = rf"(?:[^\W\d][\d₀-₉]?|\d+|{MATHS}+)"
_MINUS = re.compile(rf"(?<![^\s(=]){_TERM} [-–] (?![aAI][ .:]){_TERM}(?![^\s),:=])")
_COMPOUND = re.compile(rf"[\w{MATHS})]+(?:[-–]+[\w{MATHS}]*)+")


def length(title: Title, limits: Limits) -> Iterator[Violation]:
    """Long titles are cited less; very short ones do not say what the paper is about."""
    count = len(title.words)
    if not limits.min_words <= count <= limits.max_words:
        yield Violation("length", title.text, f"Use {limits.min_words} to {limits.max_words} words; this has {count}.")


def geography(title: Title, limits: Limits) -> Iterator[Violation]:
    """A named place makes a result look local, and such papers are cited less."""
    for place in _not_allowed(find_places(title), limits):
        yield Violation("geography", place, "Drop it, unless the finding is local.")


def punctuation(title: Title, limits: Limits) -> Iterator[Violation]:
    """Titles with a question mark, an exclamation mark or a dash are cited less."""
    prose = _MINUS.sub(lambda match: MATHS * len(match[0]), title.prose)
    if re.search("[?？]", prose):
        yield Violation(
            "punctuation", "?" if "?" in prose else "？", "State the answer instead of asking the question."
        )
    for mark in re.findall("[!！]", prose):
        yield Violation("punctuation", mark, "Drop the exclamation mark.")
    for dash in _DASH.finditer(prose):
        # With its spaces, so that a search for it does not land on a hyphen.
        start, end = dash.start() - prose.endswith(" ", 0, dash.start()), dash.end() + prose.startswith(" ", dash.end())
        text = title.text[start:end] if dash[0] == "-" else title.text[dash.start() : dash.end()]
        yield Violation("punctuation", text, "Use a colon or a comma instead of the dash.")
    if limits.ban_hyphens:
        for compound in _COMPOUND.finditer(prose):
            yield Violation("punctuation", title.text[slice(*compound.span())], "Reword it without the hyphen.")


def suboptimal_nouns(title: Title, limits: Limits) -> Iterator[Violation]:
    """Nouns that any paper could use take the place of what this one found."""
    for noun in limits.suboptimal_nouns:
        for match in re.finditer(rf"(?<!\w){re.escape(noun)}(?!\w)", title.prose, re.I):
            yield Violation("suboptimal_nouns", title.text[slice(*match.span())], "Drop it, or say what was found.")


def passive(title: Title, limits: Limits) -> Iterator[Violation]:
    """The active voice is shorter, and says what acts."""
    for verb in find_passives(title):
        yield Violation("passive", verb, "Use the active voice: put what acts first.")


def abbreviations(title: Title, limits: Limits) -> Iterator[Violation]:
    """Readers from other fields do not know them."""
    for abbreviation in _not_allowed(find_abbreviations(title), limits):
        yield Violation("abbreviations", abbreviation, "Spell it out.")


def _not_allowed(found: Iterable[str], limits: Limits) -> Iterator[str]:
    allowed = {term.lower() + plural for term in limits.allow for plural in ("", "s")}
    return (text for text in found if text.lower() not in allowed)


RULES: dict[str, Callable[[Title, Limits], Iterator[Violation]]] = {
    rule.__name__: rule for rule in (length, geography, punctuation, suboptimal_nouns, passive, abbreviations)
}


def check(title: str, venue: str | Venue | None = None, limits: Limits | None = None) -> Check:
    """Apply the rules to a title. A venue adds violations of its own, which leave the score as it is."""
    parsed, limits = Title(title.strip()), limits or PRESETS["default"]
    found = [list(dict.fromkeys(rule(parsed, limits))) for name, rule in RULES.items() if name not in limits.skip_rules]
    violations = [violation for broken in found for violation in broken]
    if venue:
        violations += find_venue(venue).violations(title)
    return Check(title, found.count([]) / len(found) if found else 1.0, violations)
