"""Maths, Greek letters and accents in their three spellings: TeX, Unicode, and the plain ASCII that models read."""

from titlesmith.notation.plain import Spellings, to_plain
from titlesmith.notation.tex import simplify_maths, to_tex, to_unicode

__all__ = ["Spellings", "simplify_maths", "to_plain", "to_tex", "to_unicode"]
