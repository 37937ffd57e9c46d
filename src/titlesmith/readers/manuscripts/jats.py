"""JATS XML, as PubMed Central and publishers give it. No DTD or entity is fetched."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers.manuscripts.blocks import Block
from titlesmith.readers.manuscripts.limits import MAX_XML_BYTES, check_size
from titlesmith.readers.manuscripts.outline import assemble
from titlesmith.readers.manuscripts.typography import close_gaps, script

_NOT_PROSE = frozenset(
    {"fig", "fig-group", "table-wrap", "boxed-text", "supplementary-material", "media", "fn", "fn-group", "ref-list"}
    | {"ack", "label", "object-id", "kwd-group", "disp-formula", "code", "preformat", "annotation", "strike"}
)
_MAIN_ABSTRACTS = (None, "", "abstract", "main", "structured", "normal", "standard")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read(path: Path) -> Paper:
    check_size("The XML", path.stat().st_size, MAX_XML_BYTES)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(path.read_bytes().lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise TitlesmithError(f"The XML is broken ({error.msg}). Download or export it again.") from error
    articles = [article for article in root.iter("{*}article") if article.find("{*}front/{*}article-meta") is not None]
    if not articles:
        raise TitlesmithError(f"This XML is not a JATS article: it has <{_name(root)}> and no <article-meta>.")
    meta = articles[0].findall("{*}front/{*}article-meta")[0]
    title = meta.find("{*}title-group/{*}article-title")
    # The others are lay summaries, teasers, captions of graphical abstracts and translations.
    abstract = min(
        meta.findall("{*}abstract"),
        key=lambda found: (found.get("abstract-type") not in _MAIN_ABSTRACTS, found.get(_LANGUAGE, "en")[:2] != "en"),
        default=None,
    )
    return assemble(
        path.name,
        [block for body in articles[0].findall("{*}body") for block in _blocks(body)],
        title="" if title is None else close_gaps(_text(title)),
        abstract=[] if abstract is None else list(_blocks(abstract)) or [Block(_text(abstract))],
        warnings=[f"The file holds {len(articles)} articles, and only the first was read."] * (len(articles) > 1),
        way_out="Add an <abstract> to <article-meta>",
        guess=False,
    )


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _blocks(element: Element, level: int = 0) -> Iterator[Block]:
    for child in element:
        name = _name(child)
        if name == "title":
            if _name(element) == "sec":
                yield Block(close_gaps(_text(child)), level, marked=True)
        elif name == "p":
            text = close_gaps(_text(child))
            if not text.startswith("DOI:"):
                yield Block(text)
        elif name not in _NOT_PROSE:
            yield from _blocks(child, level + (name == "sec"))


def _text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        pieces += [_inline(child, "".join(pieces[-2:])), child.tail or ""]
    return "".join(pieces)


def _inline(element: Element, after: str) -> str:
    name = _name(element)
    if element.tag is etree.Entity:  # the DTD would define it, with HTML's names
        return html.unescape(element.text or "")
    if name in _NOT_PROSE or (name == "xref" and element.get("ref-type") in {"bibr", "fn", "aff", "author-notes"}):
        return ""
    if name in {"sub", "sup"}:
        cites = element.find("{*}xref") is not None
        return "" if cites else script(_text(element), raised=name == "sup", after=after)
    if name == "alternatives":
        return next(filter(None, (_inline(choice, after).strip() for choice in element)), "")
    if name == "tex-math":  # often a whole document, preamble and all
        formula = _text(element).rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
        return "$" + re.sub(r"^\\[(\[]|\\[)\]]$", "", formula.strip()).strip("$ ") + "$"
    if name in {"msub", "msup"} and len(element) == 2:
        return _text(element[0]).strip() + script(_text(element[1]).strip(), raised=name == "msup")
    if name == "math":
        return "".join(_text(element).split())
    return f" {_text(element)} " if name in {"break", "p", "list-item"} else _text(element)
