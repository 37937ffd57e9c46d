"""JSON Lines, CSV and Excel files in which users' text stays text."""

import codecs
import csv
import datetime
import json
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from titlesmith.batch.rows import Layout, Row, json_object
from titlesmith.errors import TitlesmithError

# From Microsoft's "Excel specifications and limits".
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL, _EXCEL_DIGITS = 1_048_576, 16_384, 32_767, 15
_CUT = " [cut: Excel holds no more in a cell]"
# Japanese Excel takes the full-width signs too (OWASP, "CSV Injection").
_FORMULA = re.compile(r"[\t\r]|[\s\x00]*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?%?")


@dataclass(frozen=True)
class Format:
    write: Callable[[Path, Layout, Iterable[Row]], None]
    grows: bool
    """Whether each row reaches the file as it comes, and the file so far is the start of the finished one."""
    max_rows: float = math.inf
    max_columns: float = math.inf

    def must_hold(self, layout: Layout, rows: int) -> None:
        for count, most, what in (rows, self.max_rows, "rows"), (len(layout.header), self.max_columns, "columns"):
            if count > most:
                raise TitlesmithError(f"Excel opens at most {most:,} {what}, not {count:,}. Write .jsonl instead.")


def format_of(output: Path) -> Format:
    formats = {
        ".jsonl": Format(_write_json_lines, grows=True),
        ".csv": Format(_write_csv, grows=True, max_columns=_EXCEL_COLUMNS),
        ".xlsx": Format(_write_excel, grows=False, max_rows=_EXCEL_ROWS - 1, max_columns=_EXCEL_COLUMNS),
    }
    if output.suffix.lower() not in formats:
        raise TitlesmithError(f"Cannot tell what to write to {output}: end its name with .jsonl, .csv or .xlsx.")
    return formats[output.suffix.lower()]


def _write_json_lines(path: Path, layout: Layout, rows: Iterable[Row]) -> None:
    with path.open("wb") as file:
        for row in rows:
            # pandas writes NaN for an empty cell, and JSON has no such value.
            strict = json.loads(json.dumps(json_object(*row), default=str), parse_constant=lambda _: None)
            # Some readers of lines also split at these three.
            line = re.sub("[\x85\u2028\u2029]", lambda found: json.dumps(found[0])[1:-1], _json(strict))
            file.write(line.encode(errors="backslashreplace") + b"\n")
            file.flush()


def _write_csv(path: Path, layout: Layout, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.write(codecs.BOM_UTF8.decode())  # without it, Excel reads the file in the system's legacy encoding
        table = csv.writer(file)
        table.writerow(map(_csv_cell, layout.header))
        for row in rows:
            table.writerow(map(_csv_cell, layout.cells(*row)))
            file.flush()


def _csv_cell(value: Any) -> str:
    text = _text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _write_excel(path: Path, layout: Layout, rows: Iterable[Row]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True, "use_zip64": True})
    sheet, bold = book.add_worksheet("Titles"), book.add_format({"bold": True})
    dates = {
        datetime.date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime.datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(layout.header):
        is_prose = re.search(r"(title|abstract|violations|warnings|error)(_\d+)?$", str(name), re.IGNORECASE)
        sheet.set_column(column, column, 60 if is_prose else 16)
        sheet.write_string(0, column, _excel_text(name), bold)
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(layout.cells(*row)):
            if isinstance(value, bool):
                sheet.write_boolean(line, column, value)
            elif isinstance(value, int | float) and abs(value) < 10**_EXCEL_DIGITS:
                sheet.write_number(line, column, value)
            elif type(value) in dates and value.year >= 1900:
                sheet.write_datetime(line, column, value, dates[type(value)])
            elif text := _excel_text(value):
                sheet.write_string(line, column, text)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _excel_text(value: Any) -> str:
    text = _text(value).encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # XlsxWriter would take it for its own markup, and copy it into the sheet unescaped
    return text if len(text) <= _EXCEL_CELL else text[: _EXCEL_CELL - len(_CUT)] + _CUT


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return _json(value) if isinstance(value, list | tuple | dict) else str(value)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
