"""Markdown, Quarto and R Markdown. Code is skipped, never run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers.manuscripts.blocks import END_OF_ABSTRACT, MINOR, Block, ends_sentence
from titlesmith.readers.manuscripts.limits import MAX_YAML_DEPTH, read_text
from titlesmith.readers.manuscripts.outline import assemble
from titlesmith.readers.manuscripts.typography import close_gaps, script

_PARSER = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .disable("code")  # authors indent prose, above all in YAML
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    .use(footnote_plugin)
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?!\s*\n)(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_ABSTRACT_DIVISION = re.compile(
    r"^(?::{3,}[ {.#]*abstract\b[^\n]*|\\begin\{abstract\}|\+\+\+ *\{ *\"part\": *\"abstract\" *\})"
    r"(.*?)(?:^:{3,}|\\end\{abstract\}|^\+\+\+|\Z)",
    re.DOTALL | re.MULTILINE,
)
_LAYOUT_LINE = re.compile(r"^[ \t]*(?::{3,}.*|\\[a-zA-Z]+(?:\{[^{}\n]*\})*|\{\{<.*>\}\})[ \t]*$", re.MULTILINE)
_CITATION = re.compile(r"\[(?:[^\[\]@]{0,80}[ -])?@[^\[\]]{1,500}\]|(?<![\w.])-?@\w(?:[\w:./-]*\w)?|\\@ref\([^()]*\)")
_ATTRIBUTES = re.compile(r"\[([^\[\]]*)\]\{[^{}]*\}|\{(?:[#.][a-zA-Z][^{}]*|-)\}")
_SCRIPT = re.compile(r"(?<![~^])([~^])([^\s~^]{1,20})\1")
_INLINE_CODE = re.compile(r"r\s|\{(?:r|python|julia)\}\s")
_NOT_RUN = "[…]"


def read(path: Path) -> Paper:
    return read_markdown(read_text(path), path.name)


def read_markdown(text: str, id: str) -> Paper:
    front = _FRONT_MATTER.match(text)
    fields = _fields(front[1]) if front else {}
    body = _ABSTRACT_DIVISION.sub(r"\n\nAbstract\n\n\1\n\n***\n\n", text[front.end() :] if front else text)
    title = " ".join(map(_inline, _PARSER.parseInline(_field(fields, "title"))))
    abstract = list(_blocks(_field(fields, "abstract") or _field(fields.get("parts"), "abstract")))
    paper = assemble(
        id,
        _blocks(body),
        title=title or None,
        abstract=abstract,
        way_out='Add "abstract:" to the YAML header or a heading "# Abstract"',
    )
    if _NOT_RUN in (paper.abstract or ""):
        warning = f"The abstract has inline code, which is not run: {_NOT_RUN} stands for each value."
        return replace(paper, warnings=(*paper.warnings, warning))
    return paper


def _fields(header: str) -> dict[str, Any]:
    too_deep = TitlesmithError("The YAML header is nested too deeply. Keep only the title and abstract in it.")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[\[\]{}]", header))
    if any(depth > MAX_YAML_DEPTH for depth in depths):
        raise too_deep
    try:
        # The base loader builds only strings, lists and dictionaries, so R Markdown's `!r` tags are harmless.
        fields = yaml.load(yaml.reader.Reader.NON_PRINTABLE.sub("", header).expandtabs(2), yaml.BaseLoader)
    except RecursionError:
        raise too_deep from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 2}" if mark else ""
        raise TitlesmithError(f"The YAML header is broken{place}. Put quotes around text that has a colon.") from error
    return {str(key).lower(): value for key, value in fields.items()} if isinstance(fields, dict) else {}


def _field(fields: Any, name: str) -> str:
    """A field's text. A structured abstract may be a dictionary of its parts."""
    value = fields.get(name) if isinstance(fields, dict) else None
    if isinstance(value, dict):
        return "\n\n".join(f"{label.capitalize()}: {text}" for label, text in value.items() if isinstance(text, str))
    if isinstance(value, list):
        return "\n\n".join(text for text in value if isinstance(text, str))
    return value or ""


def _blocks(text: str) -> Iterator[Block]:
    tokens = _PARSER.parse(_LAYOUT_LINE.sub("", text))
    for opening, token in pairwise(tokens):
        if opening.type == "footnote_block_open":
            return
        if token.type == "hr" and opening.type == "paragraph_close":
            yield END_OF_ABSTRACT
        elif opening.type == "heading_open":
            yield Block(_inline(token), int(opening.tag[1]), marked=True)
        elif opening.type == "paragraph_open":
            words = _inline(token)
            all_bold = re.fullmatch(r"\*\*[^*]{1,200}\*\*", token.content) and not ends_sentence(words)
            yield Block(words, MINOR if all_bold else 0)


def _inline(token: Token) -> str:
    pieces, struck, tag = [""], False, ""
    for child in token.children or ():
        if child.type in {"s_open", "s_close"}:
            struck = child.type == "s_open"
        elif struck:
            continue
        elif child.type == "html_inline":
            tag = child.content.lower()
            pieces.append(" " * tag.startswith("<br"))
        elif child.type == "text" and tag in {"<sub>", "<sup>"}:
            pieces.append(script(child.content, raised=tag == "<sup>", after="".join(pieces[-2:])))
        elif child.type == "text":
            pieces.append(_SCRIPT.sub(_script, child.content.replace("---", "—").replace("--", "–")))
        elif child.type == "code_inline":
            pieces.append(_NOT_RUN if _INLINE_CODE.match(child.content) else child.content)
        elif child.type.startswith("math_inline"):
            pieces.append(f"${child.content.strip()}$")
        elif child.type in {"softbreak", "hardbreak"}:
            pieces.append(" ")
    return close_gaps(_ATTRIBUTES.sub(r"\1", _CITATION.sub("", "".join(pieces))))


def _script(match: re.Match[str]) -> str:
    return script(match[2], raised=match[1] == "^", after=match.string[max(match.start() - 4, 0) : match.start()])
