"""What was read from a paper, shown so that a misreading is seen at once."""

from rich.table import Table
from rich.text import Text

from titlesmith.cli.console import complain, out, printable, warn
from titlesmith.paper import Paper

END_WORDS = 12
END_CHARS = 120


def show_paper(paper: Paper) -> None:
    """The id, title, abstract's ends and domain on standard output; warnings and any error on standard error."""
    fields = Table.grid(padding=(0, 2), pad_edge=True)
    fields.add_column(style="dim", no_wrap=True)
    fields.add_column(overflow="fold")
    fields.add_row("Title", Text(printable(paper.title)) if paper.title else Text("none found", style="dim"))
    if paper.abstract:
        words = Text(f" ({len(paper.abstract.split()):,} words)", style="dim")
        fields.add_row("Abstract", Text(printable(_ends(paper.abstract))) + words)
    if paper.domain:
        fields.add_row("Domain", Text(printable(", ".join(paper.domain))))
    out.print(Text(printable(paper.id), style="bold"))
    out.print(fields)
    report_problems(paper)


def report_problems(paper: Paper) -> None:
    for warning in paper.warnings:
        warn(f"{paper.id}: {warning}")
    if paper.error:
        complain(f"{paper.id}: {paper.error}")


def _ends(abstract: str) -> str:
    words = abstract.split()
    start, end = " ".join(words[:END_WORDS])[:END_CHARS], " ".join(words[-END_WORDS:])[-END_CHARS:]
    return abstract if len(start) + len(end) + 20 >= len(abstract) else f"{start} … {end}"
