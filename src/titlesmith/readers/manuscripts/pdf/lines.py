"""The lines of a PDF in reading order, without line numbers, page numbers or running heads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from titlesmith.readers.manuscripts.headings import is_heading, words_of
from titlesmith.readers.manuscripts.pdf.words import SMALLER, Word, shift_of
from titlesmith.readers.manuscripts.typography import script

_PAGE_NUMBER = re.compile(r"(?:page )?(?:\d{1,5}|[ivx]{1,4})(?:(?: of)? \d+)?")
_MARGIN = 0.15  # of the page's height


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    page: int
    at_edge: bool = False
    """Whether it is in the first or last rows of its page, where running heads are."""


def without_line_numbers(pages: list[list[Word]]) -> Iterator[list[Word]]:
    """Line numbers are whole numbers that count evenly down a strip of the page which holds nothing else."""
    last: Word | None = None
    for words in pages:
        numbers = [word for word in words if word.text.isdecimal() and len(word.text) <= 5]
        found = [word for column in _columns(numbers) if _counts_lines(column, words) for word in column]
        for word in numbers if last and not found else ():  # a page of one or two lines carries on from the last
            if last and int(word.text) == int(last.text) + 1 and abs(word.right - last.right) < word.size:
                found.append(last := word)
        last = max(found, key=lambda word: int(word.text), default=None)
        dropped = set(found)
        yield [word for word in words if word not in dropped]


def _columns(numbers: list[Word]) -> Iterator[list[Word]]:
    for edge in ("left", "right"):
        column: list[Word] = []
        for word in sorted(numbers, key=lambda word: getattr(word, edge)):
            if column and getattr(word, edge) - getattr(column[0], edge) > 2:
                yield column
                column = []
            column.append(word)
        yield column


def _counts_lines(column: list[Word], words: list[Word]) -> bool:
    column = sorted(column, key=lambda word: -word.baseline)
    steps = Counter(int(second.text) - int(first.text) for first, second in pairwise(column))
    if max(steps[1], steps[5], steps[10]) < max(2, 0.7 * (len(column) - 1)):
        return False
    left, right = max(word.left for word in column), min(word.right for word in column)
    top, bottom = column[0].baseline, column[-1].baseline
    crossing = sum(
        word.left < right and word.right > left and bottom <= word.baseline <= top and not word.text.isdecimal()
        for word in words
    )
    return crossing <= len(column) // 10


def page_lines(words: list[Word], page: int, width: float, height: float) -> list[Line]:
    rows: list[list[Word]] = []
    main = None  # the largest word of the row, since a row may open with a superscript
    for word in filter(lambda word: word.text, words):
        if main and _same_line(main, rows[-1][-1], word):
            rows[-1].append(word)
            main = word if word.size > main.size else main
        else:
            rows.append([main := word])
    lines = [_line(row, page) for row in rows]
    heights = sorted({round(line.baseline) for line in lines})
    edges = {y for y in heights[:2] if y < _MARGIN * height} | {y for y in heights[-2:] if y > (1 - _MARGIN) * height}
    return _by_column([replace(line, at_edge=round(line.baseline) in edges) for line in lines], width)


def _same_line(main: Word, last: Word, word: Word) -> bool:
    size = max(main.size, word.size)
    return abs(word.baseline - main.baseline) < 0.6 * size and -size < word.left - last.right < 2 * size


def _line(row: list[Word], page: int) -> Line:
    sizes: Counter[float] = Counter()
    for word in row:
        sizes[round(word.size, 1)] += len(word.text)
    # Small capitals come in two sizes, of which the larger is the line's own.
    size = max(sizes) if "".join(word.text for word in row).isupper() else sizes.most_common(1)[0][0]
    baseline = next(word.baseline for word in row if round(word.size, 1) == size)
    text = ""
    for last, word in pairwise([row[0], *row]):
        # PDFium breaks words wherever the type changes.
        touches = word.left - last.right < 0.1 * size and (word.baseline, word.size) != (last.baseline, last.size)
        shift = shift_of(word.baseline - baseline, size) if word.size < SMALLER * size else 0
        text += "" if touches else " "
        text += script(word.text, raised=shift > 0, after=text) if shift else word.text
    bold = all(word.bold for word in row if word.text.isalpha() and len(word.text) > 1) and any(w.bold for w in row)
    return Line(text.strip(), row[0].left, row[-1].right, baseline, size, bold, page)


def _by_column(lines: list[Line], width: float) -> list[Line]:
    """Most files hold one column after the other. Those that go across both, row by row, are put in order."""

    def on_right(line: Line) -> bool:
        return line.left > 0.45 * width

    ordered: list[Line] = []
    for _, group in groupby(lines, key=lambda line: not on_right(line) and line.right > 0.55 * width):
        band = list(group)
        crossings = sum(on_right(first) != on_right(second) for first, second in pairwise(band))
        ordered += sorted(band, key=on_right) if crossings > max(2, len(band) / 4) else band
    return ordered


def without_running_heads(lines: list[Line], title: str) -> list[Line]:
    """Drop what stands at a page's edge and is a page number, the title, or the same on other pages."""
    pages: defaultdict[tuple[str, int], set[int]] = defaultdict(set)

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"[\d ]", "", words_of(line.text)), round(line.baseline / 4)

    for line in lines:
        if line.at_edge:
            pages[key(line)].add(line.page)
    own = re.sub(r"[\d ]", "", words_of(title))

    def is_furniture(line: Line) -> bool:
        letters = key(line)[0]
        if _PAGE_NUMBER.fullmatch(words_of(line.text)) and not line.text.endswith("."):
            return True
        is_title = (
            letters == own or (len(letters) > 15 and own.startswith(letters)) or (len(own) > 25 and own in letters)
        )
        return not is_heading(line.text) and (len(pages[key(line)]) > 1 or (line.page > 0 and is_title))

    return [line for line in lines if line.text and not (line.at_edge and is_furniture(line))]
