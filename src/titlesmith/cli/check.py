"""`titlesmith check`: the style rules on a title, or on every title of a table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table
from rich.text import Text

from titlesmith.cli.console import complain, err, out, print_json, printable
from titlesmith.cli.options import Json, Model
from titlesmith.cli.papers import report_problems
from titlesmith.cli.read import parse_columns
from titlesmith.cli.rule_options import PANEL, Config, Preset, SkipRules, build_limits
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Check, Paper, Suggestion

if TYPE_CHECKING:
    from titlesmith.style import Limits

Checked = tuple[Paper, Check | None]
_TABLES, _FIT = "Many titles", "Fit to a paper"


def check(
    title: Annotated[str | None, typer.Argument(help="A title in quotes, or - to read a title a line.")] = None,
    venue: Annotated[str | None, typer.Option(metavar="NAME", help="Also check a venue's limits and casing.")] = None,
    as_json: Json = False,
    titles: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Check every title of a table or export.", rich_help_panel=_TABLES),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="title=NAME", help="The column that holds the titles.", rich_help_panel=_TABLES),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write .jsonl, .csv or .xlsx.", rich_help_panel=_TABLES),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output file if it exists.", rich_help_panel=_TABLES)
    ] = False,
    source: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Also score how well the title fits this paper; with no TITLE, the paper's own. Loads the model.",
            rich_help_panel=_FIT,
        ),
    ] = None,
    model: Model = "base",
    min_words: Annotated[
        int | None, typer.Option(metavar="N", help="The fewest words. 5 by default.", rich_help_panel=PANEL)
    ] = None,
    max_words: Annotated[
        int | None, typer.Option(metavar="N", help="The most words. 16 by default.", rich_help_panel=PANEL)
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="TERM", help="An abbreviation or a place to let pass. Repeatable.", rich_help_panel=PANEL),
    ] = None,
    skip_rule: SkipRules = None,
    preset: Preset = None,
    config: Config = None,
) -> None:
    """Check a title against six rules of style. Exits with 1 if it breaks one."""
    from titlesmith import style

    _refuse_mixed_inputs(title, titles, source)
    limits = build_limits(config, preset, skip_rule, allow, min_words=min_words, max_words=max_words)
    venue = style.find_venue(venue).name if venue else None
    columns = parse_columns(column, bare="abstract" if source else "title")
    judge: Callable[[str], Check] = partial(style.check, venue=venue, limits=limits)
    if source:
        paper = _only_paper(source, columns)
        title = paper.title if title is None else title
        if title is None:
            raise TitlesmithError(f'No title was found in {source}. Give one: titlesmith check "TITLE" --source FILE')
        if title != "-":
            judge(title)  # a title that cannot be checked is refused before the model loads
        judge = _fit_to(paper, model, venue, limits)

    is_many = titles is not None or title == "-"
    if titles is not None:
        from titlesmith.readers import read

        checked = _check_each(read(titles, columns=columns, need="title"), judge)
    elif title == "-":
        checked = _check_each(_typed_titles(), judge)
    else:
        checked = iter([(Paper("title", title), judge(title or ""))])

    tally: Counter[str] = Counter()
    checked = _counted(checked, tally)
    if as_json:
        checked = _printed_as_json(checked, with_id=titles is not None)
    if output:
        from titlesmith.batch import write_checks

        write_checks(checked, output, source=Path(titles) if titles and titles != "-" else None, overwrite=overwrite)
    else:
        for paper, result in checked:
            if result and not as_json:
                _show(result, paper.id if titles else None, limits, is_many)
    if not tally["records"]:
        raise TitlesmithError("There are no titles to check.")
    if is_many and (output or not as_json):
        err.print(_summary(tally) + (f" Wrote {printable(str(output))}." if output else ""))
    raise typer.Exit(2 if tally["failed"] == tally["records"] else int(tally["clean"] < tally["records"]))


def _refuse_mixed_inputs(title: str | None, titles: str | None, source: str | None) -> None:
    if title is None and titles is None and source is None:
        raise TitlesmithError('Give a title in quotes, as in: titlesmith check "Otters Hold Hands", or --titles FILE.')
    if titles is not None and (title is not None or source is not None):
        raise TitlesmithError("--titles checks a whole table, so it takes no TITLE and no --source.")
    if title == source == "-":
        raise TitlesmithError("The titles and --source cannot both come from standard input.")
    if title and re.search(r"\.\w{2,5}$", title) and len(title) < 200 and Path(title).is_file():
        raise TitlesmithError(
            f"{title} is a file. Use --titles FILE for its titles, --source FILE for a paper's fit to its title, "
            "or - to read a title a line."
        )


def _only_paper(source: str, columns: dict[str, str]) -> Paper:
    from titlesmith.readers import read

    papers = read(source, columns=columns)
    paper = next(papers)
    if next(papers, None):
        raise TitlesmithError(
            f"{source} holds several papers, and --source takes one. `suggest` scores the title of each."
        )
    if paper.error:
        raise TitlesmithError(f"{source}: {paper.error}")
    report_problems(paper)
    return paper


def _fit_to(paper: Paper, model: str, venue: str | None, limits: "Limits") -> Callable[[str], Check]:
    from titlesmith.domains import sort_categories
    from titlesmith.titler import Titler

    domain, _ = sort_categories(paper.domain)
    return partial(Titler.load(model).score, abstract=paper.abstract or "", domain=domain, venue=venue, limits=limits)


def _typed_titles() -> Iterator[Paper]:
    from titlesmith.readers.source import opened

    with opened(None) as source:
        yield from (Paper(f"line {at}", line.strip()) for at, line in enumerate(source.lines(), 1) if line.strip())


def _check_each(papers: Iterable[Paper], judge: Callable[[str], Check]) -> Iterator[Checked]:
    """One bad record is reported, and the rest go on."""
    for paper in papers:
        try:
            if paper.error:
                raise TitlesmithError(paper.error)
            result = judge(paper.title or "")
        except TitlesmithError as error:
            complain(f"{paper.id}: {error}")
            paper, result = replace(paper, error=str(error)), None
        yield paper, result


def _counted(checked: Iterable[Checked], tally: Counter[str]) -> Iterator[Checked]:
    for paper, result in checked:
        tally.update(["records", *({each.rule for each in result.violations} or {"clean"} if result else {"failed"})])
        yield paper, result


def _printed_as_json(checked: Iterable[Checked], with_id: bool) -> Iterator[Checked]:
    for paper, result in checked:
        found = result.to_dict() if result else {"title": paper.title, "linguistic_score": None, "violations": []}
        print_json({"id": paper.id, **found, "error": paper.error} if with_id or paper.error else found)
        yield paper, result


def _summary(tally: Counter[str]) -> str:
    broken = [f"{rule} {count:,}" for rule, count in tally.most_common() if rule not in ("records", "clean", "failed")]
    return (
        f"{tally['clean']:,} of {tally['records'] - tally['failed']:,} titles pass."
        + (f" Broken: {', '.join(broken)}." if broken else "")
        + (f" Not checked: {tally['failed']:,}." if tally["failed"] else "")
    )


def _show(result: Check, label: str | None, limits: "Limits", is_many: bool) -> None:
    from titlesmith.style import RULES

    heading = Text(printable(result.title), style="bold")
    faults = Table.grid(padding=(0, 2), pad_edge=True)
    faults.add_column(style="red", no_wrap=True)
    faults.add_column(overflow="fold")
    for violation in result.violations:
        words = "" if violation.text == result.title.strip() else printable(violation.text).strip()
        if words:
            edges = (r"\b" if words[0].isalnum() else "", r"\b" if words[-1].isalnum() else "")
            heading.highlight_regex(re.escape(printable(violation.text)).join(edges), "yellow underline")
        quoted = f"“{words}”  " if words else ""
        faults.add_row(violation.rule, Text.assemble((quoted, "yellow"), printable(violation.advice)))
    out.print(Text.assemble((f"{printable(label)}  ", "dim"), heading) if label else heading)
    if result.violations:
        out.print(faults)
    applied = len(RULES.keys() - set(limits.skip_rules))
    verdict = f"  Passes {round(result.linguistic_score * applied)} of {applied} rules ({result.linguistic_score:.2f})."
    if isinstance(result, Suggestion):
        verdict += f" Ranker probability {result.ranker_probability:.2f}, so its score is {result.score:.2f}."
    out.print(verdict + "\n" * is_many, style="dim" if result.violations else "green")
