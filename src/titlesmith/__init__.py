"""Ranked, faithful titles for research papers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Check, Paper, Result, Suggestion, Violation

if TYPE_CHECKING:
    from titlesmith.readers import read
    from titlesmith.style import Limits, check
    from titlesmith.titler import Titler

__all__ = [
    "Check",
    "Limits",
    "Paper",
    "Result",
    "Suggestion",
    "Titler",
    "TitlesmithError",
    "Violation",
    "check",
    "read",
]

# Imported on first use, so that `check` does not wait for the model runtime.
_HOMES = {"Titler": "titler", "read": "readers", "check": "style", "Limits": "style"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'titlesmith' has no attribute {name!r}")
    return getattr(import_module(f"titlesmith.{_HOMES[name]}"), name)
