"""From a corpus, or from titles already generated, to the items of a study."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from titlesmith.errors import TitlesmithError
from titlesmith.notation import to_unicode
from titlesmith.paper import Paper
from titlesmith.study.blinding import uniform, wording
from titlesmith.study.protocols import Item, Protocol, Sample

if TYPE_CHECKING:
    from titlesmith.titler import Titler

GENERATED_TITLES = {Protocol.BEST_SECOND_WORST: 5, Protocol.SEVEN_POINT: 1}
_AGREED = "on which the ranker and ranker × rules agree"
_UNSCORED = "without a `ranker_probability` and a `score` for each title"


class Candidate(BaseModel, from_attributes=True, allow_inf_nan=False):
    """A generated title. Another generator's may have no scores."""

    title: str
    ranker: float | None = Field(None, validation_alias="ranker_probability")
    combined: float | None = Field(None, validation_alias="score")


Titled = tuple[Paper, list[Candidate]]
_CANDIDATES = TypeAdapter(list[Candidate])


@dataclass
class Draw:
    items: list[Item] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    """How many papers were looked at and not used, by a reason that follows the word "papers"."""

    def account(self) -> str:
        reasons = "; ".join(f"{count} {reason}" for reason, count in self.passed_over.most_common())
        return f"Papers passed over: {reasons}." if reasons else ""

    def lacks_disagreements(self) -> bool:
        return bool(self.passed_over[_AGREED] or self.passed_over[_UNSCORED])


class _Unusable(Exception):
    pass


def in_random_order(papers: Iterable[Paper], seed: int) -> list[Paper]:
    order = list(papers)
    random.Random(seed).shuffle(order)
    return order


def has_titles(papers: Sequence[Paper]) -> bool:
    """Whether these records were written by `titlesmith suggest --json`, or in its image."""
    return any("suggestions" in paper.columns for paper in papers)


def stored_titles(papers: Iterable[Paper]) -> Iterator[Titled]:
    for paper in papers:
        try:
            yield paper, _CANDIDATES.validate_python(paper.columns.get("suggestions") or [])
        except ValidationError as error:
            fault = error.errors()[0]
            raise TitlesmithError(
                f"Record {paper.id}: `suggestions` must be a list of objects with a `title`, as `titlesmith suggest "
                f"--json` writes them ({'.'.join(map(str, ('suggestions', *fault['loc'])))}: {fault['msg']})."
            ) from None


def generated_titles(papers: Sequence[Paper], titler: "Titler") -> Iterator[Titled]:
    """Lazy, so that titling stops when the study is full. Papers that no study can use never reach the model."""
    yield from ((paper, []) for paper in papers if not _complete(paper))
    usable = (paper for paper in papers if _complete(paper))
    for result in titler.suggest_many(usable, n=GENERATED_TITLES[Protocol.BEST_SECOND_WORST]):
        yield result.paper, _CANDIDATES.validate_python(result.suggestions)


def draw(
    titled: Iterable[Titled], protocol: Protocol, sample: Sample, size: int, on_item: Callable[[], None] = lambda: None
) -> Draw:
    """Take the first `size` papers that suit the protocol."""
    drawn, seen = Draw(), set()
    for paper, candidates in titled:
        try:
            item = _item(paper, candidates, protocol, sample)
            if item.abstract in seen:
                raise _Unusable("that repeat another's abstract")
        except _Unusable as reason:
            drawn.passed_over[str(reason)] += 1
            continue
        seen.add(item.abstract)
        drawn.items.append(item)
        on_item()
        if len(drawn.items) == size:
            break
    return drawn


def _complete(paper: Paper) -> bool:
    return bool(paper.abstract and paper.title and not paper.error)


def _item(paper: Paper, candidates: Sequence[Candidate], protocol: Protocol, sample: Sample) -> Item:
    if not _complete(paper):
        raise _Unusable("without a usable abstract" if paper.error or not paper.abstract else "without a real title")
    abstract, original = to_unicode(paper.abstract or ""), to_unicode(paper.title or "")
    distinct: dict[str, Candidate] = {}
    for candidate in candidates:
        if words := wording(to_unicode(candidate.title)):
            distinct.setdefault(words, candidate)
    needed = GENERATED_TITLES[protocol]
    if len(distinct) < needed:
        raise _Unusable(
            f"with fewer than {needed} different generated titles" if distinct else "with no generated title"
        )
    # Twins would split the votes for one title, and putting the next candidate in would hide the generator's best.
    if wording(original) in list(distinct)[:needed]:
        raise _Unusable("where a generated title equals the original")

    shortlist = list(distinct.values())[: max(GENERATED_TITLES.values())]
    roles = _selections(shortlist)
    if sample == Sample.DISAGREEMENTS:
        if len(roles) < 2:
            raise _Unusable(_UNSCORED)
        # A title that ties for the ranker's first place is its choice too, whichever of them has the number.
        if shortlist[roles["combined"] - 1].ranker == shortlist[roles["ranker"] - 1].ranker:
            raise _Unusable(_AGREED)

    titles = [to_unicode(candidate.title) for candidate in shortlist[:needed]]
    if protocol == Protocol.BEST_SECOND_WORST:
        from titlesmith.evaluation.rouge import rouge1  # slow to import, and the other protocol needs no extra

        roles["oracle"] = _highest([rouge1(original, title) for title in titles])
    else:
        roles = {}
    shown = tuple(uniform(title, abstract) for title in [*titles, original])
    return Item(paper.id, abstract, shown, {"original": len(shown), **roles})


def _selections(candidates: Sequence[Candidate]) -> dict[str, int]:
    scores = {method: [getattr(candidate, method) for candidate in candidates] for method in ("ranker", "combined")}
    return {method: _highest(values) for method, values in scores.items() if None not in values}


def _highest(scores: Sequence[float]) -> int:
    return scores.index(max(scores)) + 1
