"""One rater's form for one abstract. The browser knows a title only by its letter, which differs for each rater."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from titlesmith.errors import TitlesmithError
from titlesmith.study.blinding import shuffled
from titlesmith.study.protocols import CHOICES, FACTORS, SCALE, Judgements, Protocol, Ranking, Rating
from titlesmith.study.store import Study

CHOICE_LABELS = {"best": "Best", "second": "Second best", "worst": "Worst"}
# The meanings are those of Waheed et al., section 5.2.
FACTOR_QUESTIONS = {
    "coherence": "Is the title meaningful in itself?",
    "relevance": "Does it apply to this abstract?",
    "fluency": "Is it easy to read and understand?",
    "semantic_adequacy": "Does it represent the abstract sufficiently?",
    "overall_quality": "How good a title is it, all told?",
}


def items_in_order(study: Study, rater: str) -> list[str]:
    return shuffled(study.items, study.seed, rater)


@dataclass(frozen=True)
class Form:
    study: Study
    rater: str
    item: str

    @property
    def abstract(self) -> str:
        return self.study.items[self.item].abstract

    @property
    def titles(self) -> dict[str, str]:
        return {letter: self.study.items[self.item].titles[number - 1] for letter, number in self._numbers.items()}

    def filled(self, own: Judgements) -> dict[str, str]:
        """The fields as the rater last saved them."""
        letters = {number: letter for letter, number in self._numbers.items()}
        fields: dict[str, str] = {}
        for ranking in (ranking for ranking in own.rankings if ranking.item == self.item):
            fields |= {choice: letters[number] for choice, number in zip(CHOICES, ranking.values, strict=True)}
        letters_of = {system: letter for letter, system in self._systems.items()}
        for rating in (rating for rating in own.ratings if rating.item == self.item):
            marks = zip(FACTORS, rating.values, strict=True)
            fields |= {f"{letters_of[rating.system]}-{factor}": str(mark) for factor, mark in marks}
        return fields

    def answers(self, fields: Mapping[str, object]) -> Sequence[Ranking | Rating]:
        """What the submitted fields say. The error is for the rater to read."""
        if self.study.protocol == Protocol.BEST_SECOND_WORST:
            return [self._ranking(fields)]
        return [self._rating(fields, letter, system) for letter, system in self._systems.items()]

    @property
    def _numbers(self) -> dict[str, int]:
        numbers = range(1, len(self.study.items[self.item].titles) + 1)
        return dict(zip(ascii_uppercase, shuffled(numbers, self.study.seed, self.rater, self.item), strict=False))

    @property
    def _systems(self) -> dict[str, str]:
        return {letter: self.study.items[self.item].system_of(number) for letter, number in self._numbers.items()}

    def _ranking(self, fields: Mapping[str, object]) -> Ranking:
        numbers, letters = self._numbers, [str(fields.get(choice)) for choice in CHOICES]
        for choice, letter in zip(CHOICES, letters, strict=True):
            if letter not in numbers:
                raise TitlesmithError(f"Choose the {CHOICE_LABELS[choice].lower()} title.")
            if letters.count(letter) > 1:
                raise TitlesmithError(f"Title {letter} is chosen more than once. Choose three different titles.")
        return Ranking(self.item, self.rater, *(numbers[letter] for letter in letters))

    def _rating(self, fields: Mapping[str, object], letter: str, system: str) -> Rating:
        marks = [str(fields.get(f"{letter}-{factor}")) for factor in FACTORS]
        for factor, mark in zip(FACTORS, marks, strict=True):
            if mark not in map(str, SCALE):
                raise TitlesmithError(f"Give title {letter} a mark from 1 to 7 for {factor.replace('_', ' ')}.")
        return Rating(self.item, self.rater, system, tuple(map(int, marks)))
