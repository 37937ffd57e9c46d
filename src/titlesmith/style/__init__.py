"""The six rules, venues and casing. Pure functions: no model is loaded."""

from titlesmith.style.casing import recase
from titlesmith.style.limits import PRESETS, Limits
from titlesmith.style.rules import RULES, check
from titlesmith.style.venues import VENUES, Venue, find_venue

__all__ = ["PRESETS", "RULES", "VENUES", "Limits", "Venue", "check", "find_venue", "recase"]
