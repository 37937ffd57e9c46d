"""From a manuscript's headings and paragraphs, whatever its format, to its title, abstract and sections."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from titlesmith.paper import Paper
from titlesmith.readers.abstract import make_paper, one_line
from titlesmith.readers.manuscripts.blocks import (
    CAPTION,
    END_OF_ABSTRACT,
    MINOR,
    SMALL_PRINT,
    Block,
    ends_sentence,
    is_prose,
)
from titlesmith.readers.manuscripts.headings import (
    BODY,
    KEYWORDS,
    depth,
    has_label,
    is_heading,
    is_label,
    role,
    words_of,
)
from titlesmith.readers.manuscripts.sections import sections_of

MAX_ABSTRACT_WORDS = 800
MAX_TITLE_WORDS = 40
MAX_WORDS_BEFORE_SUMMARY = 400  # further in, a summary is the conclusion
_RUN_IN = re.compile(
    r"(?P<label>(?i:abstract|summary))(?:[ \t]*(?:[:.—–]+|-+(?=\s|[A-Z])|\n(?!\s*[a-z]))"
    r"|(?<=ABSTRACT)\s|\s+(?=(?:A|An|The|This|We|Our|In|Here|Background|Objectives?|Purpose)\b))\s*(?P<text>\S.*)",
    re.DOTALL,
)
# Springer sets the label apart by its type alone. Titles open so too, but are short.
_BARE_RUN_IN = re.compile(r"(?P<label>Abstract)\s+(?P<text>[A-Z][\w-]*,? [a-z].{200,})", re.DOTALL)
_TITLE_LABEL = re.compile(r"(?:(?:full|article|manuscript|paper) )?title\s*(?::\s*|$)", re.IGNORECASE)
_NOT_A_TITLE = re.compile(
    r"(?:running|short) (?:title|head)|word count|(?:article|manuscript) type|arxiv:|doi\b|https?:|submitted to"
    r"|(?:(?:original|research|review|regular|brief|short|full) )*"
    r"(?:article|paper|research|review|report|communication|manuscript|letter|draft|preprint)$",
    re.IGNORECASE,
)


def assemble(
    id: str,
    blocks: Iterable[Block],
    *,
    way_out: str,
    title: str | None = None,
    abstract: Sequence[Block] = (),
    warnings: Iterable[str] = (),
    guess: bool = True,
) -> Paper:
    """A paper from its blocks. `title` and `abstract` are given if the format has a place of its own for them.

    An empty `title` says that there is none to look for.
    With `guess`, prose above the first section stands in for an abstract that has no heading.
    """
    body, warnings = list(_with_headings(blocks)), list(warnings)
    title = _title(body) if title is None else title
    own_words = words_of(title or "")
    body = [END_OF_ABSTRACT if own_words and _is_title(block, own_words) else block for block in body]
    found: Sequence[Block] | None = None
    if abstract:
        found = list(_with_headings(abstract))
        start = _abstract_heading(found)
        found = found if start is None else found[start + 1 :]
    elif (start := _abstract_heading(body)) is not None:
        end = _end_of_abstract(body, start, warnings)
        found, body = body[start + 1 : end], body[end:]
    elif guess and (span := _unlabelled_abstract(body)):
        found, body = body[span], body[span.stop :]
        if any(block.text for block in body):
            warnings.append('Nothing is headed "Abstract", so the opening text was taken for it. Check that it is.')
    paper = make_paper(id, title, _abstract_text(found or ()), warnings=warnings, sections=sections_of(body))
    if found is None:
        return replace(paper, error=f"No abstract was found. {way_out}, or give the abstract alone as plain text.")
    return paper


def could_be_title(text: str) -> bool:
    return (
        len(text.split()) <= MAX_TITLE_WORDS
        and any(map(str.isalpha, text))
        and not (is_heading(text) or (has_label(text) and len(text.split()) > 20))
        and not (_NOT_A_TITLE.match(text) or KEYWORDS.match(text) or (_RUN_IN.match(text) and ends_sentence(text)))
    )


def _with_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    """Authors type headings as ordinary paragraphs, and run the word "Abstract" into its text."""
    for block in blocks:
        text = one_line(block.text)
        if not text:
            if block.level:
                yield END_OF_ABSTRACT
        elif is_heading(text) and not block.marked:
            minor = block.level == MINOR or role(text) is None
            yield Block(text, depth(text) or (MINOR if minor else block.level or 1))
        elif (run_in := _RUN_IN.match(block.text.strip()) or _BARE_RUN_IN.match(text)) and not block.level:
            yield Block(run_in["label"], MINOR)
            yield Block(one_line(run_in["text"]))
        else:
            yield replace(block, text=text)


def _is_title(block: Block, title_words: str) -> bool:
    return len(block.text) < 1000 and words_of(_TITLE_LABEL.sub("", block.text, count=1)) == title_words


def _title(blocks: list[Block]) -> str | None:
    front = blocks[: next((i for i, block in enumerate(blocks) if block.role in BODY | {"abstract", "summary"}), None)]
    front = [block for block in front if block.text][:12]
    for block, following in zip(front, [*front[1:], END_OF_ABSTRACT], strict=False):
        if label := _TITLE_LABEL.match(block.text):
            return block.text[label.end() :] or following.text or None
    # Only an abstract's heading shows that a full sentence above it is not the abstract's own first one.
    headed = _abstract_heading(blocks) is not None
    for block in front[:4]:
        sentence = not block.level and block.text.endswith(".")
        if could_be_title(block.text) and not depth(block.text) * block.level and (headed or not sentence):
            return block.text if len(blocks) > 1 or block.level else None
        if is_prose(block.text):
            break
    return None


def _abstract_heading(blocks: Sequence[Block]) -> int | None:
    # A paper in two languages has two abstracts, and the English one may come second or last.
    named = [index for index, block in enumerate(blocks) if block.role == "abstract"]
    if named:
        return next((index for index in named if "abstract" in blocks[index].text.lower()), named[0])
    words = 0
    for index, block in enumerate(blocks):
        if block.role == "summary":
            return index
        words += block.words * is_prose(block.text)
        if block.role in BODY or (block.level and depth(block.text)) or words > MAX_WORDS_BEFORE_SUMMARY:
            break
    return None


def _end_of_abstract(blocks: list[Block], start: int, warnings: list[str]) -> int:
    end = _end_of_parts(blocks, start + 1)
    # Under an abstract that is still empty, Introduction to Conclusion are the paper's sections, not its parts.
    parts = [block for block in blocks[start + 1 : end] if block.level]
    as_sections = parts and parts[0].marked and parts[0].level <= blocks[start].level
    if as_sections and not any(block.role in BODY for block in blocks[end:]):
        end = start + 1
    if end == start + 1:
        end = _end_of_paragraphs(blocks, start + 1)
    if sum(block.words for block in blocks[start:end]) > MAX_ABSTRACT_WORDS and end > start + 2:
        end = next((i for i in range(start + 2, end) if not has_label(blocks[i].text)), end)
        warnings.append(
            "Nothing marks the end of the abstract, so its first paragraph was taken. Check that it is all."
        )
    return end


def _end_of_paragraphs(blocks: list[Block], start: int) -> int:
    ends = (i for i in range(start, len(blocks)) if blocks[i].level or (i > start and _follows_abstract(blocks[i])))
    return next(ends, len(blocks))


def _follows_abstract(block: Block) -> bool:
    return any(opening.match(block.text) for opening in (KEYWORDS, SMALL_PRINT, CAPTION))


def _end_of_parts(blocks: list[Block], start: int) -> int:
    """Where a structured abstract with its labels as headings ends; `start` if there is none."""
    labels: list[str] = []
    end, words = start, 0
    for block in blocks[start:]:
        if block.level:
            reopens = len(labels) > 1 and role(block.text) == "opening"
            if not is_label(block.text) or reopens or words_of(block.text) in labels:
                break
            labels.append(words_of(block.text))
        elif not labels or _follows_abstract(block):
            break
        end, words = end + 1, words + block.words
    return end if len(labels) > 1 and words <= MAX_ABSTRACT_WORDS else start


def _unlabelled_abstract(blocks: list[Block]) -> slice | None:
    for start, block in enumerate(blocks):
        if block.level and is_label(block.text):
            end = _end_of_parts(blocks, start)
            is_body = "introduction" in block.text.lower() and not any(later.role for later in blocks[end:])
            typed = not block.marked and sum(bool(part.level) for part in blocks[start:end]) > 2
            return slice(start, end) if end > start and (typed or not is_body) else None
        if block.role in BODY | {"references"} or (block.level and depth(block.text)):
            return None
        if not block.level and is_prose(block.text) and not (start and blocks[start - 1].role == "aside"):
            end = _end_of_paragraphs(blocks, start)
            short = sum(paragraph.words for paragraph in blocks[start:end]) <= MAX_ABSTRACT_WORDS * 0.75
            return slice(start, end if short else start + 1)
    return None


def _abstract_text(blocks: Sequence[Block]) -> str:
    texts: list[str] = []
    for block in blocks:
        if KEYWORDS.match(block.text):
            if texts:
                break
        elif block.text:
            texts.append(block.text.rstrip(":.") + ":" if block.level else block.text)
    return "\n".join(texts)
