"""Papers from the files that authors have: a manuscript, a folder of them, or a collection such as an export."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper

__all__ = ["read"]


def read(
    source: str | Path, columns: Mapping[str, str] | None = None, need: Literal["abstract", "title"] = "abstract"
) -> Iterator[Paper]:
    """The papers of a file, a folder or standard input ("-"), lazily and in order.

    `columns` maps "id", "title", "abstract" or "domain" to a column's name, where the usual names do not find it.
    A record that lacks what you `need`, or is broken, comes back with `error` set. A fault of the whole source
    raises TitlesmithError: here if it shows at the start, otherwise when it is reached.
    """
    from titlesmith.readers.columns import Wanted
    from titlesmith.readers.papers import papers

    if need not in ("abstract", "title"):
        raise TitlesmithError(f'need is "abstract" or "title", not "{need}".')
    if source == "":
        raise TitlesmithError("No source was given. Name a file or a folder, or - for standard input.")
    found = papers(None if str(source) == "-" else Path(source), Wanted(need, dict(columns or {})))
    return chain(list(islice(found, 1)), found)
