"""Blind human evaluation of titles: two protocols, their storage, rater pages and statistics."""
