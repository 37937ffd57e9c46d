"""The statistics of the seven-point protocol: Table 2 of Waheed et al., with intervals and paired tests.

Marks from one rater, or for one abstract, are not independent. So every standard error is clustered, which for a
complete study gives exactly Student's t on the raters' (or the abstracts') means.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS

from titlesmith.study.protocols import FACTORS, ORIGINAL, SCALE, Judgements, Rating

MEASURES = (*FACTORS, "mean_score")
UNITS = ("rater", "item")


def analyse(judgements: Judgements) -> dict[str, Any]:
    originals = {(rating.item, rating.rater): rating for rating in judgements.ratings if rating.system == ORIGINAL}
    paired = originals.keys() & {(r.item, r.rater) for r in judgements.ratings if r.system != ORIGINAL}
    kept = [rating for rating in judgements.ratings if not paired or (rating.item, rating.rater) in paired]
    by_system: dict[str, list[Rating]] = defaultdict(list)
    for rating in sorted(kept, key=lambda rating: rating.system != ORIGINAL):
        by_system[rating.system].append(rating)
    unit = max(UNITS, key=lambda unit: len({getattr(rating, unit) for rating in kept}))

    left_out = []
    if not paired:
        left_out.append(
            f"Scaled ratios and paired tests need a rater's marks for both the system '{ORIGINAL}' and another on "
            f"one item, and there are none. The systems here are: {', '.join(by_system)}."
        )
    elif lone := Counter(r.rater for r in judgements.ratings if (r.item, r.rater) not in paired):
        whose = ", ".join(f"{count} by {rater}" for rater, count in lone.items())
        left_out.append(f"Ratings without the other title of their pair are left out: {whose}.")
    profiles = [judgements.profiles[rater] for rater in sorted({r.rater for r in kept} & judgements.profiles.keys())]
    return {
        "intervals_by": unit,
        "systems": {system: _means(ratings, unit) for system, ratings in by_system.items()},
        "comparisons": {
            system: _comparison(ratings, originals, unit)
            for system, ratings in by_system.items()
            if paired and system != ORIGINAL
        },
        "backgrounds": _tally([profile.background for profile in profiles]),
        "fields": _tally([profile.field for profile in profiles]),
        "left_out": left_out,
    }


def _means(ratings: Sequence[Rating], unit: str) -> dict[str, Any]:
    means = {}
    for measure, marks in zip(MEASURES, _marks(ratings), strict=True):
        interval = _interval(marks, ratings, unit)
        on_scale = interval and np.clip(interval, SCALE[0], SCALE[-1]).tolist()
        means[measure] = {"mean": float(marks.mean()), "interval": on_scale}
    return means


def _comparison(ratings: Sequence[Rating], originals: Mapping[tuple[str, str], Rating], unit: str) -> dict[str, Any]:
    partners = [originals[rating.item, rating.rater] for rating in ratings]
    comparison = {}
    for measure, ours, theirs in zip(MEASURES, _marks(ratings), _marks(partners), strict=True):
        scaled = float(ours.mean() / theirs.mean())
        linearised = scaled + (ours - scaled * theirs) / theirs.mean()  # the delta method for a ratio of means
        comparison[measure] = {
            "scaled": scaled,
            "scaled_interval": _interval(linearised, ratings, unit),
            "difference": float((ours - theirs).mean()),
            "difference_interval": _interval(ours - theirs, ratings, unit),
            "paired_t_test": {f"by_{unit}": _t_test(ours - theirs, ratings, unit) for unit in UNITS},
        }
    return comparison


def _marks(ratings: Sequence[Rating]) -> np.ndarray:
    """A row for each measure, and a column for each rating."""
    marks = np.array([rating.values for rating in ratings], dtype=float).T
    return np.vstack([marks, marks.mean(axis=0)])


def _standard_error(values: np.ndarray, ratings: Sequence[Rating], unit: str) -> tuple[float, int] | None:
    """With its degrees of freedom. None if there is one cluster, or no variation between them to estimate it from."""
    names, clusters = np.unique([getattr(rating, unit) for rating in ratings], return_inverse=True)
    if len(names) < 2:
        return None
    error = float(OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds={"groups": clusters}).bse[0])
    return (error, len(names) - 1) if error > 1e-9 else None


def _interval(values: np.ndarray, ratings: Sequence[Rating], unit: str) -> list[float] | None:
    if not (estimate := _standard_error(values, ratings, unit)):
        return None
    error, freedom = estimate
    return [float(bound) for bound in stats.t.interval(0.95, freedom, loc=values.mean(), scale=error)]


def _t_test(differences: np.ndarray, ratings: Sequence[Rating], unit: str) -> dict[str, float] | None:
    if not (estimate := _standard_error(differences, ratings, unit)):
        return None
    error, freedom = estimate
    t = float(differences.mean() / error)
    return {"t": t, "df": freedom, "p": float(2 * stats.t.sf(abs(t), freedom))}


def _tally(answers: Sequence[str]) -> dict[str, int]:
    """Raters type these, so `physics` counts with `Physics`."""
    spellings: dict[str, str] = {}
    return dict(Counter(spellings.setdefault(answer.casefold(), answer) for answer in answers if answer).most_common())
