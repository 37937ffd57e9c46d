"""The records of a collection, and the faults that concern all of them."""

from collections.abc import Iterator
from itertools import chain, islice

from titlesmith.errors import TitlesmithError
from titlesmith.readers.columns import Wanted, missing_column
from titlesmith.readers.formats import Format
from titlesmith.readers.record import Record
from titlesmith.readers.source import Source

# How far to look for a first abstract before handing records out. Further on, each reports its own lack of one.
LOOK_AHEAD = 1000


def records(source: Source, kind: Format, wanted: Wanted) -> Iterator[Record]:
    if wanted.columns and not kind.has_columns:
        raise no_columns(kind.name)
    found, first = kind.read(source, wanted), []
    lacking = {wanted.need, *wanted.columns}
    for record in islice(found, LOOK_AHEAD):
        first.append(record)
        keys = list(record.cells or ())
        lacking = {role for role in lacking if getattr(record, role) is None and not wanted.best(role, keys)[0]}
        if not lacking:
            break
    if not first:
        raise TitlesmithError(f"Read as {kind.name}, it holds no records.")
    if lacking and len(first) < LOOK_AHEAD and not any(record.error for record in first):
        names = list(dict.fromkeys(name for record in first for name in record.cells or ()))
        if names:
            raise missing_column(min(lacking), names, wanted)
        counted = f"None of its {len(first)} records has" if len(first) > 1 else "Its one record does not have"
        raise TitlesmithError(
            f"{counted} {'an' if wanted.need == 'abstract' else 'a'} {wanted.need}. "
            f"Export the records again with their {wanted.need}s, which many databases leave out unless asked."
        )
    return chain(first, found)


def no_columns(kind: str) -> TitlesmithError:
    return TitlesmithError(f"--column is for tables and JSON, and this is {kind}. Leave the option out.")
