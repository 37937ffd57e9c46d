"""Corpora of titled papers, for training and evaluation."""
