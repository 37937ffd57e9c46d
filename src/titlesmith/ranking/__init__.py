"""Which candidate is best: the ranker, and how scores combine."""
