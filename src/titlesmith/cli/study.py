"""`titlesmith study`: blind human evaluation."""

import json
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from titlesmith.cli.console import err, out, print_json, printable, progress, warn
from titlesmith.cli.options import Device, Json, Model, Threads
from titlesmith.errors import TitlesmithError, needs_extra
from titlesmith.study.protocols import Protocol, Sample

if TYPE_CHECKING:
    from titlesmith.evaluation.page import Block

app = typer.Typer(help="Have people judge titles blind, and report what they found.", no_args_is_help=True)

StudyFile = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's file.")]
_MAX_ITEMS = _MAX_RATERS = 10_000
_DEFAULTS = {Protocol.BEST_SECOND_WORST: (40, Sample.DISAGREEMENTS), Protocol.SEVEN_POINT: (10, Sample.ALL)}


@app.command()
def create(
    source: Annotated[
        Path, typer.Argument(help="Papers with their real titles, or what `titlesmith suggest --json` wrote for them.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The study's file, which must be new.")],
    protocol: Annotated[Protocol, typer.Option(help="What raters are asked.")] = Protocol.BEST_SECOND_WORST,
    items: Annotated[
        int | None, typer.Option(min=1, max=_MAX_ITEMS, help="How many abstracts: 40, or 10 for seven-point.")
    ] = None,
    raters: Annotated[int, typer.Option(min=0, max=_MAX_RATERS, help="How many raters get a link.")] = 3,
    sample: Annotated[
        Sample | None,
        typer.Option(
            help="Draw from the papers on which the ranker and ranker × rules disagree (the default for "
            "best-second-worst), or from all."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**32 - 1, help="Fixes the sample and every order. Random by default.")
    ] = None,
    model: Model = "base",
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Sample abstracts and their titles into a new study."""
    from titlesmith.readers import read
    from titlesmith.study import sampling
    from titlesmith.study.store import Study, check_new

    check_new(output)
    if protocol == Protocol.BEST_SECOND_WORST:
        with needs_extra("evaluate"):
            import titlesmith.evaluation.rouge  # noqa: F401  (the oracle needs it: say so before any titling)
    items, sample = items or _DEFAULTS[protocol][0], sample or _DEFAULTS[protocol][1]
    # With a well-known default seed, a rater could work out where the original stands.
    seed = secrets.randbelow(10**9) if seed is None else seed
    papers = sampling.in_random_order(read(source), seed)
    if sampling.has_titles(papers):
        if model != "base":
            warn(f"{source} already holds generated titles, so --model is not used.")
        titled, origin = sampling.stored_titles(papers), f"Papers and titles are from {source.name}"
    else:
        from titlesmith.titler import Titler

        titled = sampling.generated_titles(papers, Titler.load(model, device=device, threads=threads))
        origin = f"Papers are from {source.name}, and titles from the model {Path(model).name}"
    with progress() as bar:
        task = bar.add_task("Finding abstracts", total=items)
        drawn = sampling.draw(titled, protocol, sample, items, on_item=lambda: bar.advance(task))

    account = drawn.account()
    advice = " With --sample all, papers need no disagreement." if drawn.lacks_disagreements() else ""
    if not drawn.items:
        raise TitlesmithError(f"No paper in {source} suits this study. {account}{advice}")
    origin = f"{origin} (sample: {sample}; seed {seed}). {account}".strip()
    Study.create(output, protocol, drawn.items, seed, printable(origin)).invite(raters)
    if len(drawn.items) < items:
        warn(f"Only {len(drawn.items)} of the {items} abstracts were found.{advice}")
    out.print(printable(f"Created {output}. Abstracts: {len(drawn.items)}. Raters: {raters}."), soft_wrap=True)
    err.print(printable(f"{origin}\nFor the raters' links, run: titlesmith study serve {output}"))


@app.command()
def serve(
    file: StudyFile,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8001,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address in the links. Its host name is allowed as Host.")
    ] = None,
    raters: Annotated[int, typer.Option(min=0, max=_MAX_RATERS, help="Add raters until there are this many.")] = 0,
) -> None:
    """Print each rater's link, and serve their pages until Ctrl-C."""
    from titlesmith.study.server import create_app, links, public_host
    from titlesmith.study.store import Study
    from titlesmith.web.guard import listen, server_for, url_of

    study = Study(file)
    pages = create_app(study, [host, public_host(public_url)] if public_url else [host])
    with listen(host, port) as listener:
        study.invite(raters)
        if not (addresses := links(study, public_url or url_of(listener))):
            raise TitlesmithError("This study has no raters. Add some with --raters.")
        err.print(f"Serving at {url_of(listener)} until Ctrl-C. Send each rater their own link, and no other.")
        if not public_url:
            err.print("For links that work on other machines, give --public-url.")
        print("\n".join(printable(f"{rater}\t{address}") for rater, address in addresses.items()), flush=True)
        server_for(pages).run([listener])


@app.command("import")
def import_judgements(
    file: StudyFile,
    table: Annotated[Path, typer.Argument(metavar="CSV", help="Judgements, with the columns that `export` writes.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite saved answers that differ.")] = False,
) -> None:
    """Add judgements from a table to a study: all of them, or none if one is wrong."""
    from titlesmith.study.sheets import read_judgements
    from titlesmith.study.store import Study

    study = Study(file)
    judgements = read_judgements(table, study.tokens())
    new = study.add(judgements, replace)
    for note in judgements.left_out:
        warn(note)
    out.print(f"Judgements imported: {new}. Already in the study: {len(judgements.answers) - new}.")


@app.command()
def export(
    file: StudyFile,
    output: Annotated[Path, typer.Option("--output", "-o", help="The table to write: .csv or .xlsx.")],
    titles: Annotated[bool, typer.Option("--titles", help="Write the numbered titles, and whose each is.")] = False,
) -> None:
    """Write a study's judgements as a table."""
    from titlesmith.study.sheets import write_judgements, write_titles
    from titlesmith.study.store import Study

    study = Study(file)
    _check_output(output, file, (".csv", ".xlsx"))
    rows = write_titles(output, study.items) if titles else write_judgements(output, study.judgements())
    err.print(printable(f"Wrote {output}. Rows: {rows}."))


@app.command()
def report(
    file: Annotated[Path, typer.Argument(help="A study, or judgements as CSV.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write .html with plots, or .json.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Agreement and preferences, from the answers so far."""
    from titlesmith.study.sheets import read_judgements
    from titlesmith.study.store import Study, is_database

    study = Study(file) if is_database(file) else None
    judgements = study.judgements() if study else read_judgements(file)
    if output:
        _check_output(output, file, (".html", ".json"))
    with needs_extra("evaluate"):
        from titlesmith.study.report import blocks, summarise

    summary = summarise(judgements)
    if output and output.suffix.lower() == ".json":
        output.write_text(json.dumps(summary, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
    elif output:
        with needs_extra("evaluate"):
            from titlesmith.evaluation.page import render_report
            from titlesmith.study.plots import plots_of

        page = render_report(f"Human evaluation: {printable(file.name)}", blocks(summary, study, plots_of(summary)))
        output.write_text(page, encoding="utf-8")
    if as_json:
        print_json(summary)
    else:
        _show(blocks(summary, study))
    if output:
        err.print(printable(f"Wrote {output}."))
    elif not as_json:
        err.print("For a page with plots, add: -o report.html")


def _check_output(output: Path, source: Path, suffixes: tuple[str, ...]) -> None:
    if output.suffix.lower() not in suffixes:
        raise TitlesmithError(f"Cannot tell what to write to {output}: end its name with {' or '.join(suffixes)}.")
    if output.exists() and output.samefile(source):
        raise TitlesmithError(f"Writing {output} would destroy the judgements in it. Choose another name.")


def _show(blocks: Iterable["Block"]) -> None:
    from rich import box
    from rich.table import Column
    from rich.table import Table as Grid

    from titlesmith.evaluation.page import Heading, Table, Text

    for block in blocks:
        if isinstance(block, Heading):
            out.print(f"\n{printable(block.text)}", style="bold")
        elif isinstance(block, Text):
            out.print(printable(block.text))
        elif isinstance(block, Table):
            columns = [Column(printable(name), overflow="fold") for name in block.header]
            grid = Grid(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
            for row in block.rows:
                grid.add_row(*(printable(str(cell)) for cell in row))
            out.print(grid)
            if block.caption:
                out.print(block.caption, style="dim")
