"""Maths, Greek letters and accents in their three spellings: TeX, Unicode, and the plain ASCII that models read."""

from titlesmith.notation.plain import Spellings, to_plain
from titlesmith.notation.tex import to_tex, to_unicode

__all__ = ["Spellings", "to_plain", "to_tex", "to_unicode"]
