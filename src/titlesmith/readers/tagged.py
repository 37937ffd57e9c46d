"""Exports with a tag at the start of each field: RIS, MEDLINE, Web of Science and EndNote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rispy import RisParser

from titlesmith.readers.columns import Wanted
from titlesmith.readers.record import Record, arxiv_codes
from titlesmith.readers.source import MAX_RECORD_CHARS, Source, record_too_long


@dataclass(frozen=True)
class Dialect:
    """How a line is tagged, the tag that opens a record, and the tags of each field, best first."""

    line: re.Pattern[str]
    start: str
    id: tuple[str, ...]
    title: tuple[str, ...]
    abstract: tuple[str, ...]
    keywords: tuple[str, ...] = ()


RIS = Dialect(
    re.compile(r"\s*([A-Z][A-Z0-9])(?:\s{2,}[-–]|\s-(?=\s|$))(.*)"),
    start="TY",
    id=("ID", "AN", "DO"),
    title=("TI", "T1", "CT"),
    abstract=("AB", "N2"),
    keywords=("KW",),
)
MEDLINE = Dialect(
    re.compile(r" {0,2}([A-Z]{2,4})(?:\s+[-–]|(?<=[A-Z]{4})-)(?=\s|$)(.*)"),
    start="PMID",
    id=("PMID",),
    title=("TI", "BTI"),
    abstract=("AB", "OAB"),
)
WEB_OF_SCIENCE = Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)"), start="PT", id=("UT", "DI"), title=("TI",), abstract=("AB",)
)
ENDNOTE = Dialect(re.compile(r"(%\S)(?:\s|$)(.*)"), start="%0", id=("%M", "%R"), title=("%T",), abstract=("%X",))


class _Parser(RisParser):
    def __init__(self, dialect: Dialect) -> None:
        tags = [*dialect.id, *dialect.title, *dialect.abstract, *dialect.keywords]
        # As lists, so that a field that is repeated or wrapped keeps all of its parts.
        super().__init__(mapping={tag: tag for tag in ("TY", *tags)}, list_tags=tags, skip_unknown_tags=True)
        self.dialect = dialect

    def parse_line(self, line: str) -> tuple[str, str] | tuple[None, str]:
        if line in ("TY", "ER"):
            return line, ""
        found = self.dialect.line.match(line)
        return (found[1], found[2].strip()) if found else (None, line.strip())

    def record(self, lines: list[str]) -> Record:
        # rispy drops a record whose end tag is missing, so each is handed over between tags of our own.
        fields = self.parse_lines(iter(["TY", *lines, "ER"]))[0]

        def first(tags: tuple[str, ...]) -> list[str]:
            return next((fields[tag] for tag in tags if any(fields.get(tag, ()))), [])

        return Record(
            id=next(iter(first(self.dialect.id)), None),
            title=" ".join(dict.fromkeys(first(self.dialect.title))) or None,
            abstract="\n".join(first(self.dialect.abstract)) or None,
            domain=arxiv_codes(" ".join(first(self.dialect.keywords))),
        )


def read(dialect: Dialect, source: Source, wanted: Wanted) -> Iterator[Record]:
    parser, lines, size = _Parser(dialect), list[str](), 0
    for line in source.lines():
        tag, _ = parser.parse_line(line)
        if lines and tag in (dialect.start, "ER"):
            yield parser.record(lines)
            lines, size = [], 0
        if lines or tag == dialect.start or (tag in dialect.title + dialect.abstract):
            lines.append(line)
            size += len(line)
        if size > MAX_RECORD_CHARS:
            raise record_too_long()
    if lines:
        yield parser.record(lines)
