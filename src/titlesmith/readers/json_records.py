"""JSON Lines, and JSON documents: CSL JSON, a list of objects, or an API's answer that wraps such a list."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from titlesmith.errors import TitlesmithError
from titlesmith.readers.columns import Layout, Wanted, distinct
from titlesmith.readers.record import Record
from titlesmith.readers.source import Source
from titlesmith.readers.text import decode

MAX_DEPTH = 100
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_LISTS = ("items", "data", "results", "records", "papers", "articles", "entries", "references", "message")


def _keep_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    cells = dict(pairs)
    if len(cells) == len(pairs):
        return cells
    return dict(zip(distinct(key for key, _ in pairs), (value for _, value in pairs), strict=True))


# Not strict, because an abstract pasted between quotes brings its line ends and tabs along.
_DECODER = json.JSONDecoder(object_pairs_hook=_keep_repeated_keys, strict=False)


def is_object(line: str) -> bool:
    try:
        return line.startswith("{") and bool(_values(line))
    except ValueError:
        return False


def read_lines(source: Source, wanted: Wanted) -> Iterator[Record]:
    yield from _records(_line_values(source, wanted), wanted)


def read_document(source: Source, wanted: Wanted) -> Iterator[Record]:
    text = decode(source.whole())
    try:
        values = _values(text)
    except json.JSONDecodeError as error:
        raise TitlesmithError(
            f"The JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except ValueError as error:
        raise TitlesmithError(f"The JSON cannot be read: {error}.") from None
    items = (item for value in values for item in _unwrapped(value, wanted))
    yield from _records(({wanted.need: item} if isinstance(item, str) else item for item in items), wanted)


def _line_values(source: Source, wanted: Wanted) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        try:
            values = _values(line)
        except ValueError as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            yield Record(error=f"Line {number} is not valid JSON: {cause}.")
            continue
        for value in values:
            wraps = isinstance(value, dict) and not value.keys().isdisjoint(_LISTS)
            yield from _unwrapped(value, wanted) if wraps else [value]


def _values(text: str) -> list[Any]:
    """The values that follow each other in the text, as jq writes them."""
    values, end = [], 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        try:
            value, end = _DECODER.raw_decode(text, gap.end())
        except RecursionError:
            raise ValueError(_TOO_DEEP) from None
        values.append(value)
    if text.count("[") + text.count("{") > MAX_DEPTH and _too_deep(values):
        raise ValueError(_TOO_DEEP)
    return values


def _too_deep(level: list[Any]) -> bool:
    for _ in range(MAX_DEPTH):
        inside = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        )
        level = [value for values in inside for value in values if isinstance(value, dict | list)]
    return bool(level)


def _unwrapped(value: Any, wanted: Wanted) -> list[Any]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or isinstance(value.get(wanted.need), str):
        return [value]
    lists = [key for key in _LISTS if key in value] if "id" not in value else []
    for key in [*lists, *value]:
        inner = value[key]
        if isinstance(inner, dict) and key in lists:
            inner = _unwrapped(inner, wanted)
        # A paper's list of references does not make the paper a wrapper.
        if (key in lists or "title" not in value) and isinstance(inner, list) and _has_papers(inner, wanted):
            return inner
    if all(isinstance(inner, dict) for inner in value.values()) and _has_papers(list(value.values()), wanted):
        return [{"id": key, **inner} for key, inner in value.items()]
    return [value]


def _has_papers(values: list[Any], wanted: Wanted) -> bool:
    return any(isinstance(value, dict) and wanted.best(wanted.need, list(value))[0] for value in values[:100])


def _records(values: Iterable[Any], wanted: Wanted) -> Iterator[Record]:
    @lru_cache(maxsize=256)
    def layout(keys: tuple[str, ...]) -> Layout:
        return Layout.of(keys, wanted)

    for value in values:
        if isinstance(value, Record):
            yield value
        elif not isinstance(value, dict):
            yield Record(error='This record is not a JSON object. Write it as {"abstract": "..."}.')
        else:
            try:
                found = layout(tuple(value))
            except TitlesmithError as error:
                yield Record(id=value.get("id"), cells=value, error=str(error))
                continue
            record = found.record(value)
            if wanted.need in found.columns and getattr(record, wanted.need) is None:
                setattr(record, wanted.need, "")  # null: the key is there, and empty
            yield record
