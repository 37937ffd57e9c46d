"""The best order that a generator's own scores give."""

import re
from collections.abc import Sequence

import numpy as np

from titlesmith.forms import coined_name
from titlesmith.notation import to_plain
from titlesmith.paper import Pool
from titlesmith.words import bag, overlap

_NAME_ADVANTAGE = 2.5  # in log-odds: the few candidates that open with a coined name hold most of the vote


def weights(pool: Pool) -> np.ndarray:
    """How much each vote of the evidence counts: more, the likelier the generator found it."""
    name = coined_name(to_plain(pool.source))
    named = np.array([bool(name) and to_plain(each.title).startswith(f"{name}:") for each in pool.evidence])
    odds = np.exp(np.array([each.likelihood for each in pool.evidence]) + _NAME_ADVANTAGE * named)
    return odds / odds.sum()


def consensus(titles: Sequence[str], pool: Pool) -> list[float]:
    """Each title's expected overlap with the real one, if that were drawn from the evidence (minimum Bayes risk)."""
    # Beams open with "a" far more often than authors do, so it gets no vote.
    bags, votes = [bag(re.sub(r"^an? ", "", each.title)) for each in pool.evidence], weights(pool)
    return [float(votes @ [overlap(own, other) for other in bags]) for own in map(bag, titles)]
