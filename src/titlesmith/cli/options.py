"""Options that several commands share."""

from typing import Annotated

import typer

Model = Annotated[
    str, typer.Option(metavar="NAME_OR_FOLDER", help="A bundled model (base, large, small) or a trained folder.")
]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda", help="Where the model runs.")]
Threads = Annotated[int | None, typer.Option(min=1, max=1024, help="CPU threads. By default, every core.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON on standard output.")]
Ranker = Annotated[str | None, typer.Option(metavar="FOLDER", help="A trained ranker, in place of the bundled one.")]
