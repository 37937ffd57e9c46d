"""The full texts that a corpus is joined with."""

from collections.abc import Iterator
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.readers import collection, formats
from titlesmith.readers.abstract import one_line
from titlesmith.readers.columns import Wanted
from titlesmith.readers.papers import named_in_errors
from titlesmith.readers.record import as_text
from titlesmith.readers.source import opened
from titlesmith.readers.text import decode


def full_texts(path: Path) -> Iterator[tuple[str, str]]:
    """(id, text) from JSON Lines or a table with those two columns, or from a folder of files named ID.txt."""
    with named_in_errors(path):
        for id, text in _from_folder(path) if path.is_dir() else _from_table(path):
            if text := "\n".join(filter(None, map(one_line, text.splitlines()))):
                yield id, text


def _from_folder(folder: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.rglob("*.txt")):
        yield one_line(file.stem), decode(file.read_bytes())


def _from_table(path: Path) -> Iterator[tuple[str, str]]:
    wanted = Wanted("full_text")
    with opened(path) as source:
        kind = formats.identify(source, wanted)
        if kind is None or not kind.has_columns:
            raise TitlesmithError(
                "Full text comes as JSON Lines or CSV with id and full_text, or as a folder of ID.txt."
            )
        for record in collection.records(source, kind, wanted):
            # The scientific_papers data set gives an article as a list of sentences.
            parts = record.full_text if isinstance(record.full_text, list) else [record.full_text]
            if not record.error:
                yield one_line(as_text(record.id)), " ".join(map(as_text, parts))
