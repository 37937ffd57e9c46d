"""The best order that a generator's own scores give."""

from collections.abc import Sequence

import numpy as np

from titlesmith.paper import Candidate
from titlesmith.words import bag, overlap

_SHARPNESS = 1.0


def weights(evidence: Sequence[Candidate]) -> np.ndarray:
    """How much each candidate's vote counts: more, the likelier the generator found it."""
    odds = np.exp(_SHARPNESS * np.array([candidate.likelihood for candidate in evidence]))
    return odds / odds.sum()


def consensus(titles: Sequence[str], evidence: Sequence[Candidate]) -> list[float]:
    """Each title's expected overlap with the real one, if that were drawn from the evidence (minimum Bayes risk)."""
    bags, votes = [bag(candidate.title) for candidate in evidence], weights(evidence)
    return [float(votes @ [overlap(own, other) for other in bags]) for own in map(bag, titles)]
