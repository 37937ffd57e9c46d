"""Excel workbooks, new and old."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from titlesmith.errors import TitlesmithError
from titlesmith.readers import table
from titlesmith.readers.columns import Wanted, listed
from titlesmith.readers.record import Record
from titlesmith.readers.source import MAX_BLANK_LINES, MB, Source

MAX_UNPACKED_BYTES = 500 * MB
# Real sheets pack about 10 to 1.
MAX_PACKING = 300
OLD_OFFICE = b"\xd0\xcf\x11\xe0"

Sheets = dict[str, Iterable[table.Row]]


def read(source: Source, wanted: Wanted) -> Iterator[Record]:
    data = source.whole()
    try:
        yield from _records(_old_sheets(data) if data.startswith(OLD_OFFICE) else _sheets(data), wanted)
    except TitlesmithError:
        raise
    except Exception as error:  # a damaged workbook fails in the zip, XML or spreadsheet layer, each in its own way
        raise TitlesmithError(
            "The workbook is damaged, or locked with a password. Save a plain copy as .xlsx or CSV."
        ) from error


def _records(sheets: Sheets, wanted: Wanted) -> Iterator[Record]:
    """The records of the sheet with the clearest header, which need not be the first."""
    tables, scores, fitting = {}, {}, []
    for name, rows in sheets.items():
        rows = table.filled(rows)
        if first := list(islice(rows, table.HEADER_ROWS)):
            tables[name] = chain(first, rows)
            index, score = table.find_header(first, wanted) or (0, 0)
            if score and first[index + 1 :] and wanted.best(wanted.need, [str(cell) for cell in first[index]])[0]:
                fitting.append(name)
            scores[name] = (name in fitting, score)
    if not tables:
        raise TitlesmithError("The workbook is empty.")
    chosen = max(scores, key=scores.__getitem__)
    others = [name for name in fitting if name != chosen]
    for number, record in enumerate(table.records(tables[chosen], wanted)):
        if others and not number:
            record.warnings += (f'Only the sheet "{chosen}" was read. Save {listed(others)} as a file of its own.',)
        yield record


def _sheets(data: bytes) -> Sheets:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(MAX_PACKING * len(data), 10 * MB)):
        raise TitlesmithError(
            f"The workbook unpacks to {unpacked // MB:,} MB. The limit is {MAX_UNPACKED_BYTES // MB} MB, "
            f"and {MAX_PACKING} times its size. Save it as CSV, which has no limit."
        )
    # openpyxl warns of styles and extensions that it would not write back, and we only read.
    warnings.filterwarnings("ignore", module="openpyxl")
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    return {sheet.title: _sheet_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _sheet_rows(sheet: Any) -> Iterator[table.Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs declare a wrong size
    for row in islice(sheet.iter_rows(values_only=True), MAX_BLANK_LINES):
        if any(row):
            yield [unescape(cell) if isinstance(cell, str) else _plain(cell) for cell in row]


def _old_sheets(data: bytes) -> Sheets:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def rows(name: str) -> Iterator[table.Row]:
        for row in book.get_sheet_by_name(name).to_python():
            yield [_plain(cell) for cell in row]

    return {sheet.name: rows(sheet.name) for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible}


def _plain(cell: Any) -> Any:
    """A value that JSON, CSV and Excel can all take back."""
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return "" if cell is None else cell
