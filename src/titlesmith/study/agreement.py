"""The statistics of the best-second-worst protocol (Callegari et al., sections 5.1 and 5.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.proportion import proportion_confint

from titlesmith.study.protocols import CHOICES, METHODS, Judgements, Ranking

BANDS = {"excellent": 0.75, "fair to good": 0.40}
"""The paper's Table 4: a kappa above the bound earns the name, and any other is poor."""
PLACES = ("best", "second", "unplaced", "worst")


def analyse(judgements: Judgements) -> dict[str, Any]:
    by_item: dict[str, list[Ranking]] = defaultdict(list)
    for ranking in judgements.rankings:
        by_item[ranking.item].append(ranking)
    panels = _equal_panels(by_item)
    kappas = {choice: _kappa(panels.values(), choice) for choice in CHOICES}
    known = {item: rankings for item, rankings in by_item.items() if "original" in judgements.roles.get(item, {})}

    left_out = _kappa_omissions(by_item, panels, kappas)
    if unknown := len(by_item) - len(known):
        left_out.append(
            f"Strong candidates, correct selections and the original's place leave out {unknown} of {len(by_item)} "
            "items, for which no `original` column says which title is the author's."
        )
    return {
        "fleiss_kappa": kappas,
        "kappa_band": {choice: band(kappa) for choice, kappa in kappas.items()},
        "kappa_items": len(panels),
        "kappa_raters_per_item": max(map(len, panels.values()), default=0),
        "agreed": {choice: sum(_agree(rankings, choice) for rankings in by_item.values()) for choice in CHOICES},
        "agreed_of": sum(len(rankings) > 1 for rankings in by_item.values()),
        **_against_original(known, judgements.roles),
        "left_out": left_out,
    }


def band(kappa: float | None) -> str | None:
    if kappa is None:
        return None
    # Rounded, so that a kappa of exactly 0.4 is not lifted into the next band by its last binary digit.
    return next((name for name, bound in BANDS.items() if round(kappa, 10) > bound), "poor")


def strong_candidates(rankings: Iterable[Ranking], original: int) -> list[int]:
    """Generated titles in the top two of at least two raters, or in one rater's top two beside the original."""
    top_twos = [{ranking.best, ranking.second} for ranking in rankings]
    votes = Counter(number for top_two in top_twos for number in top_two)
    shared = {number for number, count in votes.items() if count >= 2}
    beside_original = {number for top_two in top_twos if original in top_two for number in top_two}
    return sorted((shared | beside_original) - {original})


def _equal_panels(by_item: Mapping[str, list[Ranking]]) -> dict[str, list[Ranking]]:
    """Fleiss' kappa needs as many raters on every item. Take the number that keeps the most judgements.

    So a rater who left early is dropped, while one who missed a single item costs only that item.
    """
    sizes = Counter(map(len, by_item.values()))
    kept = {size: size * sum(items for larger, items in sizes.items() if larger >= size) for size in sizes if size > 1}
    if not kept:
        return {}
    size = max(kept, key=lambda size: (kept[size], size))
    done = Counter(ranking.rater for rankings in by_item.values() for ranking in rankings)
    return {
        item: sorted(rankings, key=lambda ranking: (-done[ranking.rater], ranking.rater))[:size]
        for item, rankings in by_item.items()
        if len(rankings) >= size
    }


def _kappa(panels: Iterable[list[Ranking]], choice: str) -> float | None:
    numbers = [[getattr(ranking, choice) for ranking in panel] for panel in panels]
    if len({number for row in numbers for number in row}) < 2:
        return None  # chance agreement is 1, so kappa is 0/0
    return float(fleiss_kappa(aggregate_raters(numbers)[0]))


def _kappa_omissions(
    by_item: Mapping[str, list[Ranking]], panels: Mapping[str, list[Ranking]], kappas: Mapping[str, float | None]
) -> list[str]:
    if not panels:
        return ["Fleiss' kappa needs two raters on an item, and no item has them."]
    notes = []
    why = f"Fleiss' kappa needs the same number of raters on every item (here {len(next(iter(panels.values())))})"
    if items := [item for item in by_item if item not in panels]:
        notes.append(f"{why}, so it leaves out the items that have fewer: {', '.join(items)}.")
    spare = Counter(ranking.rater for item, panel in panels.items() for ranking in set(by_item[item]) - set(panel))
    if spare:
        whose = ", ".join(f"{count} by {rater}" for rater, count in sorted(spare.items()))
        notes.append(f"{why}, so it leaves out further judgements: {whose}.")
    return notes + [
        f"Fleiss' kappa for '{choice}' is undefined, because every judgement names the same title number."
        for choice, kappa in kappas.items()
        if kappa is None
    ]


def _agree(rankings: Sequence[Ranking], choice: str) -> bool:
    return len({getattr(ranking, choice) for ranking in rankings}) < len(rankings)


def _against_original(by_item: Mapping[str, list[Ranking]], roles: Mapping[str, Mapping[str, int]]) -> dict[str, Any]:
    strong = {item: strong_candidates(rankings, roles[item]["original"]) for item, rankings in by_item.items()}
    rankings = [ranking for rankings in by_item.values() for ranking in rankings]
    places = Counter(_place(ranking, roles[ranking.item]["original"]) for ranking in rankings)
    selections, duels = {}, {}
    for method in METHODS:
        if correct := [roles[item][method] in strong[item] for item in by_item if method in roles[item]]:
            interval = proportion_confint(sum(correct), len(correct), method="wilson")
            selections[method] = {"count": sum(correct), "of": len(correct), "interval": list(map(float, interval))}
            outcomes = Counter(_duel(ranking, roles[ranking.item], method) for ranking in rankings)
            duels[method] = {outcome: outcomes[outcome] for outcome in ("above", "level", "below")}
    beaten = {"count": len(rankings) - places["best"], "of": len(rankings)}
    return {
        "strong_candidates": strong,
        "correct_selections": selections,
        "generated_beat_original": beaten if rankings else None,
        "original_placed": {place: places[place] for place in PLACES} if rankings else None,
        "against_original": duels,
    }


def _place(ranking: Ranking, number: int) -> str:
    return dict(zip(ranking.values, CHOICES, strict=True)).get(number, "unplaced")


def _duel(ranking: Ranking, roles: Mapping[str, int], method: str) -> str | None:
    if method not in roles:
        return None
    chosen, original = (PLACES.index(_place(ranking, roles[role])) for role in (method, "original"))
    return "level" if chosen == original else "above" if chosen < original else "below"
