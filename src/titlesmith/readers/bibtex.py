"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

from bibtexparser import model, parse_string

from titlesmith.notation import to_unicode
from titlesmith.readers.columns import Wanted
from titlesmith.readers.record import Record, arxiv_codes
from titlesmith.readers.source import Source
from titlesmith.readers.text import decode

# A @string can be made of others, and so double in length with each line.
MAX_FIELD_CHARS = 100_000
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*%[% \t]*(?:@.*|[\w-]+[ \t]*=.*|\}[ \t,]*)$")
_KEY = re.compile(r"@\s*(\w+)\s*[{(]\s*([^\s,={}]*)")
# Two slips that the library lets pass: no comma between two fields, and one closing brace too many.
_SWALLOWED = re.compile(r'[}"\d][ \t]*\n\s*[\w-]+\s*=\s*[{"]|[}"\d]\s+(?i:title|abstract)\s*=\s*[{"]')
_CLOSED_EARLY = re.compile(r"(?s)\{.*\}\s*+[^%#{}][^{}]*+\Z")
_MARK = re.compile(r'\\.|[{}"#]', re.DOTALL)
_BRACE = re.compile(r"(?<!\\)\$[^$]{1,400}\$|\\[a-zA-Z]+\s?\{|\\[^a-zA-Z{}]\{|\\.|[{}]")


def read(source: Source, wanted: Wanted) -> Iterator[Record]:
    # Broken entries become failed records, so the library need not log them as well.
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    strings: dict[str, str] = {}
    for block in parse_string(_COMMENT_LINE.sub("", decode(source.whole())), parse_stack=[]).blocks:
        if isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block  # a repeated key or field spoils nothing that we read
        if isinstance(block, model.String):
            strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, model.Entry):
            yield _record(block, strings)
        elif isinstance(block, model.ParsingFailedBlock):
            key = _KEY.match(block.raw or "")
            if not key or key[1].lower() not in ("comment", "preamble", "string"):
                yield _broken(key[2] if key else None, block)


def _record(entry: model.Entry, strings: dict[str, str]) -> Record:
    # A comment above a field ends up in its name. Of repeated fields, BibTeX takes the first.
    typed = {"".join(field.key.lower().split()[-1:]): field.value for field in reversed(entry.fields)}
    title, subtitle, abstract, *classes = (
        _value(typed.get(name, ""), strings)
        for name in ("title", "subtitle", "abstract", "primaryclass", "eprintclass", "categories", "keywords")
    )
    if max(len(title), len(subtitle), len(abstract)) > MAX_FIELD_CHARS:
        return Record(entry.key, error=f"A field is longer than the limit of {MAX_FIELD_CHARS:,} characters.")
    if any(_SWALLOWED.search(value) for value in typed.values()) or _CLOSED_EARLY.match(typed.get("abstract", "")):
        return _broken(entry.key, entry)
    return Record(
        id=entry.key,
        title=_text(f"{title}: {subtitle}" if title and subtitle else title) or None,
        abstract=_text(abstract) or None,
        domain=arxiv_codes(" ".join(classes)),
    )


def _broken(key: str | None, block: model.Block) -> Record:
    line = (block.start_line or 0) + 1
    return Record(key, error=f"The entry at line {line} is broken. Check its braces, quotes and commas.")


def _value(typed: str, strings: dict[str, str]) -> str:
    """A field without its delimiters, with `#` joins made and @string names replaced."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in _MARK.finditer(typed):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            parts.append(typed[start : mark.start()].strip())
            start = mark.end()
    value = ""
    for part in [*parts, typed[start:].strip()]:
        closer = {"{": "}", '"': '"'}.get(part[:1])
        value += part[1 : part.rfind(closer)] if closer else strings.get(part.lower(), part)
        if len(value) > MAX_FIELD_CHARS:
            break
    return value[: MAX_FIELD_CHARS + 1]


def _text(tex: str) -> str:
    """Unicode text, without the braces that only protect capitals."""
    kept: list[bool] = []

    def brace(match: re.Match[str]) -> str:
        if match[0] == "}":
            return "}" if kept and kept.pop() else ""
        if match[0].endswith("{") and match[0] != "\\{":
            # The braces of an argument stay, and so do those that end a command's name: {\o}, \frac{a}{b}.
            before, after = tex[match.start() - 1 : match.start()], tex[match.end() : match.end() + 1]
            kept.append(match[0] != "{" or after == "\\" or (before == "}" and "\\" in tex))
            return match[0] if kept[-1] else ""
        # Most abstracts have no other TeX than these, and text without any is converted far faster.
        return match[0][1] if match[0] in ("\\%", "\\&", "\\#") else match[0]

    return to_unicode(_BRACE.sub(brace, tex))
