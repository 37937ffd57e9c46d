"""Word documents, read as they would be with every tracked change accepted."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from operator import itemgetter
from pathlib import Path
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from lxml import etree

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers.manuscripts.blocks import END_OF_ABSTRACT, MINOR, Block, ends_sentence
from titlesmith.readers.manuscripts.headings import depth, is_heading, is_label
from titlesmith.readers.manuscripts.limits import MAX_XML_BYTES, check_size, check_zip
from titlesmith.readers.manuscripts.outline import assemble
from titlesmith.readers.manuscripts.typography import script

_P, _RUN, _TABLE, _VALUE = qn("w:p"), qn("w:r"), qn("w:tbl"), qn("w:val")
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_REMOVED = frozenset({qn("w:del"), qn("w:moveFrom"), _FALLBACK})
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Adobe's Symbol font, in which older documents type Greek.
_SYMBOLS = str.maketrans("abgdezhqiklmnxprstufcywGDQLXPSFYW£³´»®", "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥×≈→")
_NOT_PROSE = re.compile(r"caption|^toc |bibliography|source code|figure|^header|^footer")
_TITLE_STYLE = re.compile(r"(?:paper|article|manuscript|main|document|mdpi|ba)?title(?:document)?")
_OLD_WORD = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class _Style:
    name: str = ""
    level: int = 0
    bold: bool = False


def read(path: Path) -> Paper:
    document = _open(path)
    styles = _styles(document.styles.element)
    titles: list[str] = []
    blocks: list[Block] = []
    for style, group in groupby(_paragraphs(document.element.body, styles), key=itemgetter(1)):
        texts = [text for text, _ in group]
        found = [block for text in texts for block in _blocks(text, style)]
        if _TITLE_STYLE.fullmatch(re.sub(r"[^a-z]", "", style.name)) and not is_heading(texts[0]):
            titles.append(" ".join(takewhile(lambda text: not is_heading(text), texts)))
        elif "abstract" in style.name and not style.level and not is_heading(texts[-1]):
            # The style says where the abstract starts and ends, whether or not a heading does.
            headed = texts[0].lower().startswith("abstract") or any(is_heading(block.text) for block in blocks[-1:])
            found = [*[Block("Abstract", MINOR)] * (not headed), *found]
            found += [END_OF_ABSTRACT] * (not any(is_label(block.text) for block in blocks[-1:]))
        blocks += found
    return assemble(path.name, blocks, title=next(iter(titles), None), way_out='Put a heading "Abstract" above it')


def _open(path: Path) -> Any:
    with path.open("rb") as file:
        if file.read(4) == _OLD_WORD:
            raise TitlesmithError(
                "This Word file is encrypted, or in the old .doc format. Save it as .docx without a password."
            )
        try:
            with zipfile.ZipFile(file) as archive:
                check_zip(archive)
                size = sum(member.file_size for member in archive.infolist() if member.filename.endswith(".xml"))
                check_size("Its text", size, MAX_XML_BYTES)
            return docx.Document(file)
        except TitlesmithError:
            raise
        except (
            zipfile.BadZipFile,
            zlib.error,
            OpcError,
            etree.XMLSyntaxError,
            KeyError,
            ValueError,
            RuntimeError,
        ) as error:
            raise TitlesmithError(
                "This is not a Word document, or it is damaged. Open it and save it again as Word Document (.docx)."
            ) from error


def _setting(element: Any, *path: str) -> str | None:
    """The value of a property; "1" for a switch that is simply there."""
    found = element.find("/".join(qn(f"w:{name}") for name in path))
    return None if found is None else str(found.get(_VALUE, "1"))


def _is_on(element: Any, *path: str) -> bool:
    return _setting(element, *path) not in {None, "0", "false", "off"}


def _level(element: Any) -> int:
    outline = _setting(element, "pPr", "outlineLvl") or ""
    return int(outline) + 1 if outline in set("012345678") else 0


def _styles(root: Any) -> dict[str | None, _Style]:
    """Styles by id. Word keeps the English names of its own styles in every language."""
    styles: dict[str | None, _Style] = {}
    for style in root.iter(qn("w:style")):
        name = (_setting(style, "name") or "").lower()
        parent = styles.get(_setting(style, "basedOn"), _Style())
        numbered = re.search(r"head(?:ing)? ?([1-8])", name)
        level = int(numbered[1]) if numbered else _level(style) or parent.level
        styles[style.get(qn("w:styleId"))] = _Style(name, level, _is_on(style, "rPr", "b"))
    return styles


def _paragraphs(body: Any, styles: dict[str | None, _Style]) -> Iterator[tuple[str, _Style]]:
    carried = ""
    for paragraph in _within(body):
        style = styles.get(_setting(paragraph, "pPr", "pStyle"), _Style())
        runs = list(_runs(paragraph))
        text = carried
        for run, words in runs:
            position = _setting(run, "rPr", "vertAlign")
            shifted = position in {"superscript", "subscript"}
            text += script(words, raised=position == "superscript", after=text) if shifted else words
        # A deleted paragraph mark joins two paragraphs.
        carried = text if _setting(paragraph, "pPr", "rPr", "del") else ""
        if text.strip() and not carried and not _NOT_PROSE.search(style.name):
            bold = style.bold or all(_is_on(run, "rPr", "b") for run, words in runs if words.strip(" :.\n"))
            yield text.strip(), _Style(style.name, _level(paragraph) or style.level, bold)


def _within(element: Any) -> Iterator[Any]:
    """Paragraphs in content controls and text boxes too, and in a table if it lays out the abstract."""
    for child in element:
        if child.tag == _P:
            yield child
        if child.tag not in _REMOVED and (child.tag != _TABLE or _holds_abstract(child)):
            yield from _within(child)


def _holds_abstract(table: Any) -> bool:
    texts = ("".join(words for _, words in _runs(paragraph)) for paragraph in table.iter(_P))
    return any(re.match(r"\s*a ?b ?s ?t ?r ?a ?c ?t\s*(?:[:.—–]|$)", text, re.IGNORECASE) for text in texts)


def _runs(element: Any) -> Iterator[tuple[Any, str]]:
    for child in element:
        if child.tag in {_RUN, qn("m:r")}:
            if not _is_on(child, "rPr", "vanish"):
                yield child, _run_text(child)
        elif child.tag not in _REMOVED:
            yield from _runs(child)


def _run_text(run: Any) -> str:
    text = ""
    for child in run:
        if child.tag in {qn("w:t"), qn("m:t")}:
            text += child.text or ""
        elif child.tag == qn("w:sym") and re.fullmatch(r"[0-9A-Fa-f]{4}", code := child.get(qn("w:char"), "")):
            text += chr(int(code[2:], 16)).translate(_SYMBOLS) if child.get(qn("w:font")) == "Symbol" else ""
        else:
            text += _CHARACTERS.get(child.tag, "")
    fonts = run.find(f"{qn('w:rPr')}/{qn('w:rFonts')}")
    if fonts is not None and fonts.get(qn("w:ascii")) == "Symbol":
        return re.sub("[\uf020-\uf0ff]", lambda match: chr(ord(match[0]) - 0xF000), text).translate(_SYMBOLS)
    return text


def _blocks(text: str, style: _Style) -> list[Block]:
    first, _, rest = text.partition("\n")
    if rest and is_heading(first.strip()):  # a heading and its text, parted by Shift+Enter
        return [Block(first), Block(rest)]
    words = len(text.split())
    if style.level and words <= 40:
        return [Block(text, style.level, marked=True)]
    if style.bold and words <= 25 and not ends_sentence(text) and not is_heading(text):
        return [Block(text, depth(text) or MINOR)]
    return [Block(text)]
