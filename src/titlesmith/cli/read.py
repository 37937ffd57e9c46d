"""`titlesmith read`: what Titlesmith finds in a source."""

from typing import Annotated

import typer

from titlesmith.cli.console import err, out, print_json
from titlesmith.cli.papers import report_problems, show_paper
from titlesmith.errors import TitlesmithError

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="The column or JSON key for id, title, abstract or domain, as in abstract=Summary. Repeatable.",
    ),
]


def parse_columns(given: list[str] | None, bare: str = "abstract") -> dict[str, str]:
    """`--column` values as `read` takes them. A name alone is the column of the `bare` field."""
    columns: dict[str, str] = {}
    for text in given or []:
        field, _, name = text.partition("=") if "=" in text else (bare, "", text)
        field, name = field.strip().lower(), name.strip()
        if not name:
            raise TitlesmithError(f'--column "{text}" names no column. Write it as --column {bare}=NAME.')
        if columns.setdefault(field, name) != name:
            raise TitlesmithError(f'--column names two columns for the {field}: "{columns[field]}" and "{name}".')
    return columns


def read(
    source: Annotated[str, typer.Argument(help="A manuscript, an export, a table, a folder, or - for standard input.")],
    column: Columns = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a record.")] = False,
) -> None:
    """Show the title, abstract and domain found in SOURCE. Loads no model."""
    from titlesmith import readers

    total = failed = 0
    for paper in readers.read(source, parse_columns(column)):
        if as_json:
            print_json(paper.to_dict())
        else:
            if total:
                out.print()
            show_paper(paper)
        total += 1
        failed += paper.error is not None
    if total > 1 and (failed or not as_json):
        err.print(f"\n{total:,} records: {total - failed:,} with a usable abstract, {failed:,} without.")
    elif failed and as_json:
        report_problems(paper)
    if failed:
        raise typer.Exit(2 if failed == total else 1)
