"""Plain text: an abstract alone, a title above it, or a whole manuscript with headings."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

from titlesmith.paper import Paper
from titlesmith.readers.abstract import make_paper
from titlesmith.readers.manuscripts.blocks import Block, ends_sentence
from titlesmith.readers.manuscripts.headings import KEYWORDS, depth, is_heading, role, unnumbered
from titlesmith.readers.manuscripts.limits import MAX_TEXT_BYTES, check_size, read_text
from titlesmith.readers.manuscripts.outline import assemble, could_be_title
from titlesmith.readers.manuscripts.typography import Unwrapper, without_ligatures

_LINE_NUMBER = re.compile(r"\s*(\d{1,5})(?:\s+|$)")
_FIELD = re.compile(r"(?:title|authors?|abstract|summary|running (?:title|head))\s*[:—]", re.IGNORECASE)
_RULE = re.compile(r"\s*(?:[-=_*~] ?){3,}\s*")
_UNFINISHED = re.compile(r"(?:[,;:-]|\b(?:an?|the|of|in|on|at|to|by|and|or|for|with|from|that|is|are|we))$")
_SENTENCE_OPENER = re.compile(r"(?:We|This|The|An?|In|Our|Here|Let|For|To|It|As|While|Although|Despite|Recent) [a-z]")
_UNWRAPPED = 200  # No editor wraps at this many characters.


def read(path: Path) -> Paper:
    return read_plain(read_text(path), path.name)


def read_plain(text: str, id: str) -> Paper:
    """The paper in a text. Text with no title and no headings is all abstract, however long."""
    check_size("The text", len(text), MAX_TEXT_BYTES)
    text = without_ligatures(text.removeprefix("\ufeff"))
    if re.match(r"\s*(?:# |---\s*\n\w+:)", text):
        from titlesmith.readers.manuscripts.markdown import read_markdown

        return read_markdown(text, id)
    if re.search(r"^[ \t]*\\(?:documentclass|begin\{abstract\})", text, re.MULTILINE):
        from titlesmith.readers.manuscripts.latex import read_latex

        return read_latex(text, id)
    lines = _without_line_numbers(text.splitlines())
    lines = _single_spaced(["" if _RULE.fullmatch(line[:200]) else line.strip() for line in lines])
    unwrapper = Unwrapper("\n".join(lines))
    blocks = [_block(unwrapper.join(paragraph)) for paragraph in _paragraphs(lines)]
    paper = assemble(id, blocks, way_out='Put a line that says "Abstract" above it')
    has_headings = any(block.level or is_heading(block.text) or _FIELD.match(block.text) for block in blocks)
    if has_headings or (paper.title and paper.abstract and not paper.sections):
        return paper
    body = blocks[1:] if paper.title == next(iter(blocks), Block("")).text else blocks
    return make_paper(id, paper.title if body is not blocks else None, "\n".join(block.text for block in body))


def _without_line_numbers(lines: list[str]) -> list[str]:
    """Text copied from a review PDF has a number before every line, each one more than the last."""
    matches = [_LINE_NUMBER.match(line) for line in lines if line.strip()]
    numbers = [int(match[1]) for match in matches if match]
    steps = sum(second == first + 1 for first, second in pairwise(numbers))
    if steps < max(2, 0.6 * len(matches)):
        return lines
    return [line[match.end() :] if (match := _LINE_NUMBER.match(line)) else line for line in lines]


def _single_spaced(lines: list[str]) -> list[str]:
    """Double spacing puts an empty line in the middle of sentences, where it parts no paragraphs."""
    filled = [line for line in lines if line]
    if any(first and second for first, second in pairwise(lines)):
        return lines
    continued = sum(_runs_on(first, second) for first, second in pairwise(filled))
    return filled if continued > len(filled) / 3 else lines


def _runs_on(line: str, following: str) -> bool:
    if ends_sentence(line) or is_heading(line):
        return False
    return bool(_UNFINISHED.search(line[-10:])) or following.split(maxsplit=1)[0].islower()


def _paragraphs(lines: list[str]) -> Iterator[list[str]]:
    # The first line may be a title, which people type on one line however the rest is wrapped.
    width = max(map(len, [line for line in lines if line][1:]), default=0)
    for filled, group in groupby(lines, key=bool):
        if not filled:
            continue
        paragraph: list[str] = []
        for line in group:
            if paragraph and _starts_paragraph(line, paragraph, width):
                yield paragraph
                paragraph = []
            paragraph.append(line)
        yield paragraph


def _starts_paragraph(line: str, paragraph: list[str], width: int) -> bool:
    """Whether `line` is no part of the paragraph above it, although no empty line says so."""
    last = paragraph[-1]
    if line[0].islower():
        return False
    if _FIELD.match(line) or (len(paragraph) == 1 and is_heading(last)):
        return True
    if _runs_on(last, line):
        return False
    # A line that was wrapped had no room for the next word.
    had_room = width > _UNWRAPPED or len(last) + len(line.split(maxsplit=1)[0]) < 0.75 * width
    if is_heading(line) or KEYWORDS.match(line):
        return had_room or ends_sentence(last) or role(line) == "abstract"
    above = " ".join(paragraph) if len(paragraph) <= 2 else ""
    if could_be_title(above) and _is_title_case(above) and len(re.findall(r"(?<!\S)[a-z]{4,}", line)) > 2:
        return True
    if ends_sentence(last):
        return had_room and (bool(depth(line)) or len(last) > _UNWRAPPED)
    overlong = len(last) > 1.2 * width and len(line) > 0.8 * width > 40
    return could_be_title(above) and (had_room or overlong or bool(_SENTENCE_OPENER.match(line)))


def _is_title_case(text: str) -> bool:
    words = re.findall(r"(?<!\S)[^\W\d_]{5,}", text)
    return len(words) > 2 and all(word[0].isupper() for word in words)


def _block(text: str) -> Block:
    numbered = depth(text) and len(text.split()) <= 10 and unnumbered(text)[0].isupper() and not ends_sentence(text)
    return Block(text, depth(text) if numbered else 0)
