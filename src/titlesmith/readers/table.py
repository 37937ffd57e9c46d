"""Rows of cells as records, wherever the header is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from titlesmith.errors import TitlesmithError
from titlesmith.readers.columns import LOOSE, Layout, Wanted, distinct, listed, missing_column
from titlesmith.readers.record import Record, as_text

HEADER_ROWS = 50
MAX_COLUMNS = 16_384
# A cell with this many words is a paper's text, not a column's name.
_PROSE_WORDS = {"abstract": 12, "title": 4}

Row = Sequence[Any]


class UnclosedRow(list[str]):
    """The cells of a line on which a quotation mark opens and never closes."""


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(row) and any(cell and not str(cell).isspace() for cell in row))


def find_header(rows: Sequence[Row], wanted: Wanted) -> tuple[int, int] | None:
    """The row that reads most like a header, and its score: 2 for each sure name, 1 for each likely one."""
    widest = max(map(_width, rows), default=0)
    candidates, looked_at = [], 0
    for index, row in enumerate(rows):
        if looked_at > MAX_COLUMNS:
            break
        names = [cell for cell in dict.fromkeys(row[:MAX_COLUMNS]) if isinstance(cell, str) and cell]
        looked_at += len(names)
        matches = [wanted.best(role, names) for role in wanted.roles]
        score = sum(2 if rank < LOOSE else 1 for found, rank in matches if found)
        sure = any(found and rank < LOOSE for found, rank in matches)
        is_caption = _width(row) == 1 < widest and not sure
        # A form's export has whole questions among its names, but none as long as an abstract.
        is_data = any(len(name.split()) >= (50 if sure else _PROSE_WORDS["abstract"]) for name in names)
        if score and not is_caption and not is_data:
            # A name that stands alone may still be a caption, such as "Abstracts".
            candidates.append((score if _width(row) > 1 else 1, _width(row) > 1, -index))
    if not candidates:
        return None
    score, _, index = max(candidates)
    return -index, score


def records(rows: Iterable[Row], wanted: Wanted, delimiter: str | None = None) -> Iterator[Record]:
    """With a `delimiter`, a row with more cells than the header was split in the wrong place."""
    rows = filled(rows)
    first = list(islice(rows, HEADER_ROWS))
    if not first:
        raise TitlesmithError("The table is empty.")
    if max(map(len, first)) > MAX_COLUMNS:
        raise TitlesmithError(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")
    header, body, wanted, warnings = _split(first, wanted)
    names = distinct(header)
    layout = Layout.of(names, wanted)
    for role in (*wanted.columns, wanted.need):
        if role not in layout.columns:
            raise missing_column(role, names, wanted)

    for row in chain(body, rows):
        if row == header:  # exports that were joined together
            continue
        error = None
        if isinstance(row, UnclosedRow):
            error = "A quotation mark in this row is never closed. Close it, or double it if it is part of the text."
        elif delimiter and _width(row[len(names) :]):
            error = (
                f'The row has {len(row)} cells and the header {len(names)}. Put quotes round text with "{delimiter}".'
            )
        if not _width(row[len(names) :]):
            cells = dict(zip_longest(names, row[: len(names)], fillvalue=""))
        else:
            cells = dict(zip(distinct([*names, *[""] * (len(row) - len(names))]), row, strict=True))
        record = layout.record(cells)
        record.error, record.warnings, warnings = error, record.warnings + warnings, ()
        yield record


def _split(first: list[Row], wanted: Wanted) -> tuple[list[str], list[Row], Wanted, tuple[str, ...]]:
    """The header, the rows under it, the columns to use and what the user should be told about them."""
    found = find_header(first, wanted)
    widest = max(map(_width, first))
    index = found[0] if found else next(index for index, row in enumerate(first) if _width(row) > widest / 2)
    if found or not any(_is_prose(cell, wanted.need) for cell in first[index]):
        return [as_text(cell) for cell in first[index]], first[index + 1 :], wanted, ()

    names = distinct([""] * max(map(len, first)))
    if wanted.need in wanted.columns:
        return names, first, wanted, ()
    prose = sorted({at for row in first for at, cell in enumerate(row) if _is_prose(cell, wanted.need)})
    if len(prose) > 1:
        raise TitlesmithError(
            f"The table has no header row, and the {wanted.need} could be in {listed([names[at] for at in prose])}. "
            f'Add a header row, or choose one, as in --column "{wanted.need}={names[prose[-1]]}".'
        )
    guess = Wanted(wanted.need, {**wanted.columns, wanted.need: names[prose[0]]})
    return names, first, guess, (f"The table has no header row. The {wanted.need}s were taken from {names[prose[0]]}.",)


def _width(row: Row) -> int:
    return sum(1 for cell in row if as_text(cell).strip())


def _is_prose(cell: Any, need: str) -> bool:
    words = _PROSE_WORDS.get(need)
    return words is not None and isinstance(cell, str) and len(cell.split(maxsplit=words)) >= words
