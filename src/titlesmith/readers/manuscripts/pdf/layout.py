"""A PDF's title, headings and paragraphs, told apart by their type and spacing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from titlesmith.readers.manuscripts.blocks import END_OF_ABSTRACT, MINOR, Block, ends_sentence, is_prose
from titlesmith.readers.manuscripts.headings import (
    BODY,
    KEYWORDS,
    depth,
    is_heading,
    is_label,
    role,
    unnumbered,
    words_of,
)
from titlesmith.readers.manuscripts.outline import MAX_WORDS_BEFORE_SUMMARY, could_be_title
from titlesmith.readers.manuscripts.pdf.lines import Line
from titlesmith.readers.manuscripts.typography import Unwrapper

_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|Summary|SUMMARY)\b(?! [a-z])")
_BANNER = re.compile(r"(?:the )?(?:\w+ )?(?:journal|proceedings|transactions|annals) (?:of|on)\b", re.IGNORECASE)
_SAME_SIZE = 0.6  # points


def _is_debris(text: str) -> bool:
    """Whether a paragraph is a piece of a displayed formula, a table or a plot's axis."""
    return len(text) < 200 and sum(map(len, re.findall(r"[^\W\d_]{2,}", text))) < 0.5 * len(text)


class Layout:
    def __init__(self, lines: list[Line]) -> None:
        self._unwrapper = Unwrapper("\n".join(line.text for line in lines))
        sizes: Counter[float] = Counter()
        # References are long and in small type, so they must not set the size of the text.
        for line in takewhile(lambda line: not sizes or role(line.text) != "references", lines):
            sizes[line.size] += len(line.text)
        self._body_size = max(sizes, key=sizes.__getitem__, default=0.0)
        steps: defaultdict[float, Counter[int]] = defaultdict(Counter)
        for first, second in pairwise(lines):
            if first.size == second.size and 0.8 < (first.baseline - second.baseline) / first.size < 3:
                steps[first.size][round(first.baseline - second.baseline)] += len(first.text)
        self._leading = {size: counts.most_common(1)[0][0] for size, counts in steps.items()}
        widths = sorted(line.right - line.left for line in lines if line.size == self._body_size)
        self._text_width = widths[len(widths) * 9 // 10] if widths else 0.0
        self._paragraphs = list(self._split(lines))

    def title(self, declared: str) -> str | None:
        """The paragraph that the file's own metadata names, or else the largest type above the abstract."""
        front = takewhile(lambda lines: lines[0].page < 2 and not self._opens_text(lines), self._paragraphs)
        texts = [(self._text(lines).rstrip("*∗⋆†‡ "), lines[0]) for lines in front]
        texts = [(text, line) for text, line in texts if could_be_title(text) and len(text) > 3]
        for text, _ in texts:
            if words_of(text) == words_of(declared):
                return text
        larger = [(text, line) for text, line in texts if line.size > self._body_size + _SAME_SIZE or line.bold]
        larger = [(text, line) for text, line in larger if not _BANNER.match(text)]
        if not larger:
            return None
        return max(larger, key=lambda pair: (-pair[1].page, " " in pair[0], round(pair[1].size)))[0]

    def _opens_text(self, lines: list[Line]) -> bool:
        first = lines[0].text
        return role(first) in {"abstract", "opening"} or bool(_ABSTRACT.match(first) and is_prose(self._text(lines)))

    def blocks(self) -> Iterator[Block]:
        """Headings and paragraphs, with those joined again that a footnote or a figure came between."""
        last = Block("")
        for block in self._blocks():
            unfinished = not last.level and len(last.text) > 40 and not ends_sentence(last.text)
            if unfinished and not block.level and block.text[0].islower():
                last = Block(self._unwrapper.join([last.text, block.text]))
            else:
                yield last
                last = block
        yield last

    def _blocks(self) -> Iterator[Block]:
        """Small type is left out, except for the abstract, which ends where its type does."""
        top, start = self._section_type(), self._abstract_start()
        abstract_size = None
        for index, lines in enumerate(self._paragraphs):
            text, size = self._text(lines), lines[0].size
            if index == start:
                abstract_size = size
            if level := self._level(lines, text, top):
                if not is_label(text) or role(text) == "opening":
                    abstract_size = None
                yield Block(text, level)
            elif KEYWORDS.match(text) or (abstract_size and abs(size - abstract_size) <= _SAME_SIZE):
                yield Block(text)
            elif size >= self._body_size - _SAME_SIZE and not _is_debris(text):
                if abstract_size:
                    abstract_size = None
                    yield END_OF_ABSTRACT
                yield Block(text)

    def _abstract_start(self) -> int | None:
        """The first prose from the word "Abstract" on, or the first of all if that word is not there."""
        texts = [self._text(lines) for lines in takewhile(lambda lines: lines[0].page < 5, self._paragraphs)]
        label, words = 0, 0
        for index, text in enumerate(texts):
            named = _ABSTRACT.match(text) or role(text) == "abstract"
            if named and (text[0] in "Aa" or words < MAX_WORDS_BEFORE_SUMMARY):
                label = index
                break
            words += len(text.split()) * is_prose(text)
        return next((index for index in range(label, len(texts)) if is_prose(texts[index])), None)

    def _text(self, lines: list[Line]) -> str:
        return self._unwrapper.join(line.text for line in lines)

    def _split(self, lines: list[Line]) -> Iterator[list[Line]]:
        paragraph: list[Line] = []
        for line in lines:
            if paragraph and (
                self._parts(paragraph, line) or (paragraph[0] is lines[0] and self._ends_title(paragraph, line))
            ):
                yield paragraph
                paragraph = []
            paragraph.append(line)
        if paragraph:
            yield paragraph

    def _ends_title(self, paragraph: list[Line], line: Line) -> bool:
        """A title in the text's own type is told from the authors below it only by the room left on its line."""
        last = paragraph[-1]
        next_word = 0.6 * line.size * len(line.text.split()[0])
        plain = last.size == self._body_size and not last.bold
        return plain and line.text[0].isupper() and last.right - last.left + next_word < 0.95 * self._text_width

    def _parts(self, paragraph: list[Line], line: Line) -> bool:
        """Whether `line` starts a new paragraph."""
        last = paragraph[-1]
        if abs(line.size - last.size) > _SAME_SIZE:
            return True
        drop = last.baseline - line.baseline
        if line.page == last.page and abs(drop) < line.size / 2 and line.left > last.left:
            return line.left - last.right > 6 * line.size
        finished = ends_sentence(last.text)
        if len(paragraph) == 1 and is_heading(last.text) and not line.text[0].islower():
            return finished or last.bold != line.bold or not last.bold or role(last.text) == "abstract"
        width = max(each.right - each.left for each in (*paragraph[-3:], line))
        short = last.right - last.left < 0.8 * width
        named = is_heading(line.text) or (
            line.text[0].isupper() and (KEYWORDS.match(line.text) or _ABSTRACT.match(line.text))
        )
        if named and (finished or short or depth(line.text) or role(line.text) == "abstract"):
            return True
        if (
            any(depth(text) and text.isupper() for text in (line.text, last.text))
            and line.text.isupper() != last.text.isupper()
        ):
            return True
        if line.bold != last.bold and (last.bold or finished or short):
            return True
        if line.page != last.page or drop < 0:
            return not line.text[0].islower() and (short or len(paragraph) == 1)
        leading = self._leading.get(last.size, 1.5 * last.size)
        if drop > max(1.25 * leading + 1, 1.9 * last.size * (last.size > self._body_size + _SAME_SIZE)):
            return True
        return finished and not last.text.endswith("?") and (short or line.left > last.left + 0.7 * line.size)

    def _type(self, line: Line) -> tuple[int, bool, bool]:
        return round(line.size), line.bold, line.text.isupper()

    def _section_type(self) -> tuple[int, bool, bool] | None:
        """How this paper sets its top-level headings, going by the ones whose names are known."""
        known = (lines[0] for lines in self._paragraphs if len(lines) == 1 and is_heading(lines[0].text))
        return max((self._type(line) for line in known if role(line.text) in BODY), default=None)

    def _level(self, lines: list[Line], text: str, top: tuple[int, bool, bool] | None) -> int:
        first, name = lines[0], unnumbered(text)
        is_top = self._type(first) == top
        if is_heading(text):
            return depth(text) or (1 if is_top or role(text) not in BODY else MINOR)
        letters = sum(map(str.isalpha, name))
        if len(lines) > 3 or len(name.split()) > 16 or not name[:1].isupper() or letters < max(3, 0.7 * len(name)):
            return 0
        stands_out = first.bold or first.size > self._body_size + _SAME_SIZE or (name.isupper() and depth(text))
        if not stands_out or name.endswith((".", ",")) or first.size < 0.75 * self._body_size:
            return 0
        if top and not is_top:
            return MINOR
        return depth(text) or (1 if is_top else MINOR)
