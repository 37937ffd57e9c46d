"""The terminal: results on standard output, everything else on standard error."""

import json
import re
from typing import TYPE_CHECKING, Any

from rich.console import Console

if TYPE_CHECKING:
    from rich.progress import Progress

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text)


def warn(message: str) -> None:
    err.print(f"Warning: {printable(message)}", style="yellow")


def complain(message: str) -> None:
    err.print(f"Error: {printable(message)}", style="red")


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def progress() -> "Progress":
    """A bar with a count and the time left. It shows only on a terminal, and leaves nothing behind."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=err,
        transient=True,
        disable=not err.is_terminal,
        redirect_stdout=out.is_terminal,
    )
