"""`titlesmith data`: corpora for training and evaluation."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from titlesmith.cli.console import err, out, print_json, printable, warn
from titlesmith.cli.read import Columns, parse_columns
from titlesmith.paper import Paper

app = typer.Typer(help="Corpora for training and evaluation.", no_args_is_help=True)


@app.command()
def prepare(
    source: Annotated[str, typer.Argument(help="The Kaggle arXiv snapshot, or any JSON Lines or CSV corpus.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")],
    split: Annotated[str, typer.Option(help="TRAIN:VALIDATION:TEST, or TRAIN:TEST such as 90:10.")] = "70:15:15",
    seed: Annotated[int, typer.Option(help="The same seed and papers give the same files.")] = 42,
    full_text: Annotated[
        Path | None,
        typer.Option(help="Join texts by id: JSON Lines, CSV or a folder of ID.txt. Drops papers with none."),
    ] = None,
    column: Columns = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Read only this many records.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier split in the folder.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Clean, de-duplicate and split a corpus."""
    from dataclasses import asdict

    from titlesmith.corpus import prepare as corpus

    with err.status("Reading") as status:

        def counted(papers: Iterable[Paper]) -> Iterator[Paper]:
            for number, paper in enumerate(papers, 1):
                if number % 1000 == 0:
                    status.update(f"Read {number:,} records")
                yield paper
            status.update("Splitting")

        summary = corpus.prepare(
            source,
            output,
            split,
            seed,
            columns=parse_columns(column),
            full_text=full_text,
            limit=limit,
            overwrite=overwrite,
            watch=counted,
        )
    for side in (side for side, count in summary.kept.items() if not count):
        warn(f"There are too few papers for this split: {side}.jsonl is empty.")
    if as_json:
        print_json(asdict(summary))
        return
    out.print(f"{summary.read:>11,}  records read")
    for reason, count in summary.dropped.items():
        out.print(f"{count:>11,}  dropped: {reason}")
    for side, count in summary.kept.items():
        out.print(printable(f"{count:>11,}  in {output / side}.jsonl"), soft_wrap=True)
    if summary.dropped:
        out.print(printable(f"{output / corpus.DROPPED} lists the dropped records."), soft_wrap=True)
