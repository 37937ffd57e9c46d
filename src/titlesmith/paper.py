"""The values that every stage shares."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Paper:
    """One record of a source. If it cannot be titled, `error` says why."""

    id: str
    title: str | None = None
    abstract: str | None = None
    domain: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    error: str | None = None
    sections: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """A manuscript's body as (heading, text) pairs, without the title, the abstract and the references."""
    columns: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """A table row's own cells, in the file's order, so that a batch can write them back."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "abstract": self.abstract,
            "domain": list(self.domain),
            "warnings": list(self.warnings),
            "error": self.error,
        }


@dataclass(frozen=True)
class Candidate:
    """A generated title, with the mean log-probability of its tokens."""

    title: str
    likelihood: float
    advised: bool = False
    """Whether the ranker had a hand in it. If so, it is not one of the generator's own."""


@dataclass(frozen=True)
class Pool:
    """What the generator made of one paper."""

    source: str
    """The text that it was given, in Unicode."""
    evidence: list[Candidate]
    """All that its first search found. Their agreement says what the paper is about, even if one is unfit to show."""
    candidates: list[Candidate]
    """The titles that may be shown."""
    obstacles: list[str]
    """What the others failed, the commonest first."""
    unread: str
    varied: bool
    """Whether the first search spanned the forms. Only then does agreement order titles better than likelihood."""
    likelihood_of: Callable[[str], float] | None = field(default=None, repr=False, compare=False)
    """Of any title in Unicode. It holds the encoder's output, tens of megabytes, so a pool that is stored drops it."""


@dataclass(frozen=True)
class Violation:
    """A broken rule, the words at fault and what to do about them."""

    rule: str
    text: str
    advice: str


@dataclass(frozen=True)
class Check:
    """What the style rules make of a title. `linguistic_score` is the share of rules that it passes."""

    title: str
    linguistic_score: float
    violations: list[Violation]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Suggestion(Check):
    """A title judged against its paper. `score` is `ranker_probability` × `linguistic_score`."""

    ranker_probability: float
    score: float


@dataclass(frozen=True)
class Result:
    """A paper and its titles, best first. `current` is the paper's own title, scored in the same way."""

    paper: Paper
    suggestions: list[Suggestion] = field(default_factory=list)
    current: Suggestion | None = None

    @property
    def error(self) -> str | None:
        return self.paper.error

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.paper.warnings

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.paper.to_dict(),
            "suggestions": [suggestion.to_dict() for suggestion in self.suggestions],
            "current": self.current.to_dict() if self.current else None,
        }
