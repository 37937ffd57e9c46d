"""How a generator searches for titles."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Decoding:
    """`forms` is our pool of different titles. `beams` and `samples` are the two papers' plain methods."""

    strategy: Literal["forms", "beams", "samples"] = "forms"
    candidates: int = 8
    top_k: int = 50
    beams: int = 2
    """The width of the search within each of the likelier half of the forms. The others get one beam."""


# Callegari et al. 3.1. They say only that they sample; top-k 50 is what transformers then does.
FIVE_SAMPLES = Decoding(strategy="samples", candidates=5, top_k=50)
