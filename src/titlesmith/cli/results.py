"""A paper's titles in the terminal."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from titlesmith.cli.console import out, printable
from titlesmith.cli.papers import report_problems, show_paper
from titlesmith.paper import Result, Suggestion


def show_result(result: Result) -> None:
    if result.error:
        report_problems(result.paper)
        return
    show_paper(result.paper)
    table = Table(box=None, header_style="dim", padding=(0, 1))
    table.add_column("", justify="right", style="dim")
    table.add_column("Score", style="green")
    table.add_column("Title", overflow="fold")
    for rank, suggestion in enumerate(result.suggestions, 1):
        table.add_row(str(rank), f"{suggestion.score:.2f}", _with_reasons(suggestion, "bold"))
    if result.current:
        table.add_row("yours", f"{result.current.score:.2f}", _with_reasons(result.current, "italic"))
    out.print()
    out.print(table)


def _with_reasons(suggestion: Suggestion, style: str) -> Group:
    title = Text(printable(suggestion.title), style=style)
    reasons = [f"fit {suggestion.ranker_probability:.2f} × style {suggestion.linguistic_score:.2f}"]
    for violation in suggestion.violations:
        whole = violation.text == suggestion.title
        if not whole:
            title.highlight_words([violation.text], "underline")
        reasons.append(
            f"{violation.rule.replace('_', ' ')}{'' if whole else f' ({violation.text})'}: {violation.advice}"
        )
    return Group(title, *(Text(printable(reason), style="dim") for reason in reasons))
