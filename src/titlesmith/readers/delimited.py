"""CSV and TSV, with any common separator."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from titlesmith.readers import table
from titlesmith.readers.columns import Wanted
from titlesmith.readers.record import Record
from titlesmith.readers.source import MAX_RECORD_CHARS, Source

# A separator that no text holds: in a table of one column, commas are part of the text.
_ONE_COLUMN = "\x1f"
DELIMITERS = f",\t;|{_ONE_COLUMN}"
_SAMPLE_LINES = 500


def read(source: Source, wanted: Wanted) -> Iterator[Record]:
    delimiter, _ = _sniff(source, wanted)
    if source.start.startswith("PT\t"):  # Web of Science quotes nothing, so its quotation marks are text
        rows: Iterable[list[str]] = (line.rstrip("\n").split("\t") for line in source.lines())
    else:
        rows = _rows(source.lines(), delimiter)
    return table.records(rows, wanted, delimiter)


def is_table(source: Source, wanted: Wanted) -> bool:
    """Whether text that does not call itself a table has a header that we know, over rows of its width."""
    _, sample = _sniff(source, wanted)
    index, score = table.find_header(sample, wanted) or (0, 0)
    if score < 2 or index + 1 == len(sample):
        return False
    header, below = sample[index], sample[index + 1 :]
    names = [cell for cell in header if cell.strip()]
    # "Title<tab>Otters" over "Abstract<tab>We…" is one paper, typed as a form.
    is_form = len(header) == 2 and any(row[0].strip(": ").lower() == "abstract" for row in below)
    fitting = sum(abs(len(row) - len(header)) <= 1 < len(row) for row in below)
    short = sum(len(name.split()) <= 4 for name in names)
    return len(names) > 1 and not is_form and fitting > len(below) / 2 and short > len(names) / 2


def _sniff(source: Source, wanted: Wanted) -> tuple[str, list[table.Row]]:
    """The separator under which the header is clearest or, failing that, the rows are most alike; and those rows."""
    lines = [f"{line}\n" for line in source.start.lstrip("\n").split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]]
    samples = {mark: list(islice(table.filled(_rows(lines, mark)), table.HEADER_ROWS)) for mark in DELIMITERS}

    def clarity(mark: str) -> tuple[int, int, int]:
        sample = samples[mark]
        index, score = table.find_header(sample, wanted) or (0, 0)
        if score:
            return score, len(sample[index]), mark == _ONE_COLUMN
        widths = Counter(len(row) for row in sample if len(row) > 1)
        # Commas in a sentence are followed by a space; separators seldom are.
        separates = mark == "\t" or any(mark in line.replace(f"{mark} ", "") for line in lines[:3])
        alike = max(widths.values(), default=0)
        return 0, alike if separates and alike > len(sample) / 2 else 0, mark == _ONE_COLUMN

    delimiter = max(DELIMITERS, key=clarity)
    return delimiter, samples[delimiter]


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    """Rows as the csv module reads them, except that a stray quotation mark spoils one line and not those after it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    lines, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, ""):
            size = size + len(line) if taken else 0
            taken.append(line)
            if size > MAX_RECORD_CHARS:
                return
            yield line

    reader = None
    while True:
        reader = reader or csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
        second_try = bool(again)
        taken.clear()
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # A line gets one second try, which keeps the time linear.
            spoiled = len(taken) if second_try else 1
            again.extendleft(reversed(taken[spoiled:]))
            yield from (_stray_quotes(line.rstrip("\n"), delimiter) for line in taken[:spoiled])
            reader = None
        else:
            yield row


def _stray_quotes(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":
        return line.split("\t")
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return table.UnclosedRow(row) if line.count('"') % 2 else row
