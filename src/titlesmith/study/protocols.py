"""What the two protocols show and what they record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Protocol(StrEnum):
    BEST_SECOND_WORST = "best-second-worst"  # Callegari et al., section 5
    SEVEN_POINT = "seven-point"  # Waheed et al., section 5.2


class Sample(StrEnum):
    """Which papers a study draws from: those where the ranker and ranker × rules choose differently, or any."""

    DISAGREEMENTS = "disagreements"
    ALL = "all"


CHOICES = ("best", "second", "worst")
METHODS = ("oracle", "ranker", "combined")
ROLES = ("original", *METHODS)
FACTORS = ("coherence", "relevance", "fluency", "semantic_adequacy", "overall_quality")
SCALE = range(1, 8)
ORIGINAL, GENERATED = "original", "generated"


@dataclass(frozen=True)
class Item:
    """An abstract and its titles as raters read them. Titles are numbered from 1, and the original is the last."""

    paper: str
    abstract: str
    titles: tuple[str, ...]
    roles: Mapping[str, int]
    """The number of the original, and of each method's choice."""

    def system_of(self, number: int) -> str:
        return ORIGINAL if number == self.roles["original"] else GENERATED


@dataclass(frozen=True)
class Ranking:
    """One rater's three choices for one abstract, as title numbers from before the shuffle."""

    item: str
    rater: str
    best: int
    second: int
    worst: int

    @property
    def key(self) -> tuple[str, ...]:
        return self.item, self.rater

    @property
    def values(self) -> tuple[int, ...]:
        return self.best, self.second, self.worst


@dataclass(frozen=True)
class Rating:
    """One rater's marks for one title, in the order of FACTORS."""

    item: str
    rater: str
    system: str
    values: tuple[int, ...]

    @property
    def key(self) -> tuple[str, ...]:
        return self.item, self.rater, self.system


@dataclass(frozen=True)
class Profile:
    """What a rater says of themselves in the seven-point protocol."""

    background: str
    field: str


@dataclass
class Judgements:
    """All that a report needs, whether it came from a study's file or from a table."""

    protocol: Protocol
    items: list[str] = field(default_factory=list)
    raters: list[str] = field(default_factory=list)
    rankings: list[Ranking] = field(default_factory=list)
    ratings: list[Rating] = field(default_factory=list)
    roles: dict[str, dict[str, int]] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    @property
    def answers(self) -> list[Ranking | Rating]:
        return [*self.rankings, *self.ratings]
