"""Scores for titles, and the few that are shown."""

from collections.abc import Sequence

from titlesmith.errors import TitlesmithError
from titlesmith.notation import to_unicode
from titlesmith.options import Options
from titlesmith.paper import Pool, Suggestion
from titlesmith.ranking.consensus import consensus
from titlesmith.ranking.ranker import Ranker
from titlesmith.style import check
from titlesmith.words import bag, overlap

# A title is passed over while it is more like a better one than this. The bar drops only if too few are left.
_ALIKE = (0.72, 0.8, 0.9, 1.0)


def judge(titles: Sequence[str], pool: Pool, ranker: Ranker, options: Options) -> list[Suggestion]:
    """Callegari et al. 4.1: the ranker's probability times the share of rules passed."""
    if not pool.evidence:
        raise TitlesmithError("The generator wrote no title for this text, so there is nothing to compare one with.")
    checks = [check(title, options.venue, options.limits) for title in titles]
    probabilities = [round(each, 6) for each in ranker.probabilities(list(map(to_unicode, titles)), pool)]
    return [
        Suggestion(rules.title, rules.linguistic_score, rules.violations, chance, chance * rules.linguistic_score)
        for rules, chance in zip(checks, probabilities, strict=True)
    ]


def ranked(suggestions: Sequence[Suggestion], pool: Pool, rank_by: str) -> list[Suggestion]:
    """`suggestions` are the pool's candidates, judged."""
    if rank_by != "generator":
        merits = [each.score if rank_by == "combined" else each.ranker_probability for each in suggestions]
    elif pool.varied:
        merits = consensus([to_unicode(each.title) for each in suggestions], pool)
    else:
        merits = [candidate.likelihood for candidate in pool.candidates]
    shown = [at for at, candidate in enumerate(pool.candidates) if rank_by != "generator" or not candidate.advised]
    return [suggestions[index] for index in sorted(shown, key=lambda index: -merits[index])]


def different(suggestions: Sequence[Suggestion], n: int) -> list[Suggestion]:
    """The best `n` that differ in wording, in their order."""
    bags = [bag(to_unicode(each.title)) for each in suggestions]
    chosen: list[int] = []
    for alike in _ALIKE:
        for index, own in enumerate(bags):
            if len(chosen) < n and index not in chosen and all(overlap(own, bags[other]) <= alike for other in chosen):
                chosen.append(index)
    return [suggestions[index] for index in sorted(chosen)]
