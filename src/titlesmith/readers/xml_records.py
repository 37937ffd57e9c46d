"""PubMed XML and arXiv's Atom feed."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from titlesmith.errors import TitlesmithError
from titlesmith.readers.columns import Wanted
from titlesmith.readers.markup import script
from titlesmith.readers.record import Record, arxiv_codes
from titlesmith.readers.source import MAX_RECORD_CHARS, MB, Source, record_too_long


def read_pubmed(source: Source, wanted: Wanted) -> Iterator[Record]:
    return _records(source, "Pubmed(?:Book)?Article", _article)


def read_atom(source: Source, wanted: Wanted) -> Iterator[Record]:
    return _records(source, "entry", _entry)


def _article(article: Element) -> Record:
    parts = article.findall(".//Abstract/AbstractText") or article.findall(".//OtherAbstract[1]/AbstractText")
    labelled = [(part.get("Label", ""), _text(part)) for part in parts]
    texts = [f"{label}: {text}" if label and label != "UNLABELLED" else text for label, text in labelled if text]
    titles = (_text(article.find(f".//{tag}")) for tag in ("ArticleTitle", "BookTitle", "VernacularTitle"))
    return Record(_text(article.find(".//PMID")), next(filter(None, titles), None), "\n".join(texts) or None)


def _entry(entry: Element) -> Record:
    address, summary = _text(entry.find("id")), _text(entry.find("summary"))
    if "/api/errors" in address:
        raise TitlesmithError(f"This is an error message from arXiv ({summary}). Correct the query and fetch again.")
    # The feed lists ACM and MSC classes among the categories, and the primary category apart.
    primary = [child for child in entry if child.tag.endswith("primary_category")]
    terms = " ".join(category.get("term", "") for category in primary + entry.findall("category"))
    # The daily feed puts "arXiv:2501.00001v1 Announce Type: new" before the abstract.
    abstract = re.sub(r"^arXiv:\S+\s+Announce Type: \S+\s*", "", summary)
    id = re.sub(r"^.*arxiv\.org/abs/|^oai:arXiv\.org:", "", address)
    return Record(id, _text(entry.find("title")) or None, abstract or None, arxiv_codes(terms))


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    for inner in element.iter():
        if inner.tag in ("sub", "sup") and inner.text:
            inner.text = script(inner.tag, inner.text)
        elif inner.tag.startswith("mml:"):
            inner.text = "" if inner.tag == "mml:annotation" else (inner.text or "").strip()
            inner.tail = inner.tail if inner.tag == "mml:math" else None
    return "".join(element.itertext()).strip()


def _records(source: Source, tag: str, convert: Callable[[Element], Record]) -> Iterator[Record]:
    """Each record is parsed alone. So a broken one stops no other, and no DTD is ever read or fetched."""
    if "<!ENTITY" in source.start:
        raise TitlesmithError("The XML defines entities of its own, which are not read. Export the records again.")
    for xml in _elements(source, tag):
        builder, parser = TreeBuilder(), expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        parser.CharacterDataHandler = builder.data
        try:
            parser.Parse(xml, True)
        except expat.ExpatError as error:
            id = re.search(r"<PMID[^<>]*>(\d+)", xml)
            yield Record(
                id and id[1], error=f"This record's XML is broken or cut short: {expat.ErrorString(error.code)}."
            )
        else:
            yield convert(builder.close())


def _elements(source: Source, tag: str) -> Iterator[str]:
    opening, closing = re.compile(rf"<{tag}[\s>]"), re.compile(rf"</{tag}\s*>")

    def element(text: str) -> Iterator[str]:
        if opening.match(text):
            end = closing.search(text)
            yield text[: end.end()] if end else text

    rest = ""
    for block in iter(partial(source.text().read, 2 * MB), ""):
        text, start = rest + block, 0
        for found in opening.finditer(text):
            yield from element(text[start : found.start()])
            start = found.start()
        rest = text[start:]
        if len(rest) > MAX_RECORD_CHARS:
            raise record_too_long()
    yield from element(rest)
