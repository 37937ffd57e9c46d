"""Which kind of collection a source is. Content decides, since endings lie: MEDLINE is often saved as .ris."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from titlesmith.errors import TitlesmithError
from titlesmith.readers import delimited, excel, json_records, xml_records
from titlesmith.readers.columns import Wanted
from titlesmith.readers.record import Record
from titlesmith.readers.source import Source

_START_CHARS = 100_000
_BINARY = (b"%PDF", b"PK\x03\x04", excel.OLD_OFFICE, b"{\\rtf")


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source, Wanted], Iterator[Record]]
    has_columns: bool = False


def _tagged(dialect: str, source: Source, wanted: Wanted) -> Iterator[Record]:
    from titlesmith.readers import tagged

    return tagged.read(getattr(tagged, dialect), source, wanted)


def _bibtex(source: Source, wanted: Wanted) -> Iterator[Record]:
    from titlesmith.readers import bibtex

    return bibtex.read(source, wanted)


JSON_LINES = Format("JSON Lines", json_records.read_lines, has_columns=True)
JSON = Format("JSON", json_records.read_document, has_columns=True)
TABLE = Format("CSV", delimited.read, has_columns=True)
EXCEL = Format("Excel", excel.read, has_columns=True)
BIBTEX = Format("BibTeX", _bibtex)
RIS = Format("RIS", partial(_tagged, "RIS"))
MEDLINE = Format("MEDLINE", partial(_tagged, "MEDLINE"))
WEB_OF_SCIENCE = Format("Web of Science", partial(_tagged, "WEB_OF_SCIENCE"))
ENDNOTE = Format("EndNote", partial(_tagged, "ENDNOTE"))
PUBMED = Format("PubMed XML", xml_records.read_pubmed)
ATOM = Format("Atom", xml_records.read_atom)

BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson"], JSON_LINES),
    **dict.fromkeys([".csv", ".tsv", ".tab"], TABLE),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls"], EXCEL),
    **dict.fromkeys([".bib", ".bibtex"], BIBTEX),
    ".json": JSON,
    ".ris": RIS,
    ".nbib": MEDLINE,
    ".ciw": WEB_OF_SCIENCE,
    ".enw": ENDNOTE,
    ".atom": ATOM,
}
_OPENINGS = {
    MEDLINE: re.compile(r"(?m)^ {0,2}PMID ?-\s+\d+\s+[A-Z]{2,4} *- "),
    RIS: re.compile(r"(?m)^[ \t]*TY[ \t\xa0]+-[ \t\xa0]*+\w*+[ \t]*+$"),
    ENDNOTE: re.compile(r"(?m)^%0 \w.*\n+%[A-Z\d] "),
    WEB_OF_SCIENCE: re.compile(r"(?m)^PT [A-Z][ \t]*\n+[A-Z][A-Z0-9] |^FN .*\n+VR \d"),
    BIBTEX: re.compile(r"(?mi)^[ \t]*@[a-z]+[ \t]*[{(]\s*+[^\s,=]*+\s*+(?:,\s*+[\w-]++\s*+)?="),
}
_XML_ROOT = re.compile(r"<([A-Za-z][\w:]*)[\s>]")


def is_binary(source: Source) -> bool:
    return source.head.startswith(_BINARY) or source.head[257:262] == b"ustar"


def identify(source: Source, wanted: Wanted) -> Format | None:
    """The collection format of the source, or None for what may be a manuscript."""
    named = BY_SUFFIX.get(source.suffix)
    if source.suffix in (".ods", ".numbers", ".xlsb", ".parquet"):
        raise TitlesmithError(f"{source.suffix} files are not read. Save the table as .xlsx or CSV.")
    if is_binary(source):
        # A project's archive or a Word file may have a workbook inside it.
        is_workbook = b"xl/workbook.xml" in source.head and b"word/" not in source.head and source.suffix != ".zip"
        return EXCEL if is_workbook or named in (EXCEL, TABLE) else None
    start = source.start.lstrip()[:_START_CHARS]
    if not start:
        raise TitlesmithError("There is nothing in it: the text is empty.")
    if start[:1000].count("\0") > 2:
        raise TitlesmithError("This is not a kind of file that Titlesmith reads. If it is text, save it as UTF-8.")
    if start.startswith("<") and (root := _XML_ROOT.search(re.sub(r"(?s)<!--.*?(?:-->|$)", "", start))):
        if root[1].startswith("Pubmed") or root[1] == "feed":
            return ATOM if root[1] == "feed" else PUBMED
        if named and root[1].lower() == "html":
            raise TitlesmithError(f"This is a web page, not {named.name}. Download the export again.")
        if named is None:
            return None
    return _json(start, named) or _by_opening(source, start, wanted, named)


def _json(start: str, named: Format | None) -> Format | None:
    lines = [line for line in start.split("\n", 50)[:50] if line.strip()]
    objects, first = sum(map(json_records.is_object, lines)), lines[0].strip()
    opens_list = re.match(r'\[\s*(?:[{\[\]]|"[^"]*"\s*[,\]])', start)
    if opens_list or first == "{":
        return JSON
    if objects and (first.startswith("{") or objects >= len(lines) / 2):
        return JSON_LINES
    if re.match(r'\{\s*"', start):
        return JSON_LINES if named is JSON_LINES else JSON
    return None


def _by_opening(source: Source, start: str, wanted: Wanted, named: Format | None) -> Format | None:
    # A cell may hold a whole BibTeX entry, so a table's header counts for more than an opening further down.
    openings = [(found.start(), kind) for kind, opening in _OPENINGS.items() if (found := opening.search(start))]
    at, kind = min(openings, key=lambda opening: opening[0], default=(0, None))
    if kind and (at == 0 or kind is named):
        return kind
    if (named is TABLE and not kind) or delimited.is_table(source, wanted):
        return TABLE
    # A manuscript may end with "cite this as" and an entry; an export has at most a few lines before its first.
    above = [line for line in start[:at].splitlines() if not line.lstrip().startswith(("%", "@"))]
    if kind and (named or len(" ".join(above).split()) <= 30):
        return kind
    return TABLE if named is EXCEL else named
