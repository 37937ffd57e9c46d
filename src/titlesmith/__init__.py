"""Ranked, faithful titles for research papers."""
