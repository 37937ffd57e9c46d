"""Expanded LaTeX as a title, an abstract and a body, in Unicode text with maths kept as `$TeX$`."""

import re
from functools import lru_cache
from itertools import pairwise

from titlesmith.notation import to_unicode
from titlesmith.readers.manuscripts.blocks import END_OF_ABSTRACT, Block
from titlesmith.readers.manuscripts.latex.tokens import COMMANDS, PARAGRAPH, Stream
from titlesmith.readers.manuscripts.typography import close_gaps

_LEVELS = {"\\chapter": 1, "\\section": 2, "\\subsection": 3, "\\subsubsection": 4}
_ABSTRACTS = frozenset(COMMANDS["abstracts"].split())
_FORMULAS = frozenset(COMMANDS["formulas"].split())
_MATHS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_ACCENTS = frozenset("\\" + accent for accent in "'`^\"~=.cHkbdruv")
_LETTERS = frozenset(f"\\{name}" for name in ("ss", "o", "O", "l", "L", "ae", "AE", "oe", "OE", "aa", "AA", "i"))
_SIGNS = {f"\\{sign}": sign for sign in "%&$#_{}"} | {f"\\{space}": " " for space in " ,;:\n\t\\"} | {"\\!": ""}
_LARGE = frozenset({"\\Large", "\\LARGE", "\\huge", "\\Huge"})
_SPACING = frozenset({"\\vskip", "\\hskip", "\\kern", "\\baselineskip", "\\parindent", "\\parskip", "\\looseness"})
_LENGTH = re.compile(r"-?[\d.]+ ?(?:pt|cm|mm|in|e[mx])?(?: (?:plus|minus) [\d.]+\w+)*")
_NOT_MATHS = frozenset({"$", "\\\\", "\\ensuremath", "\\nonumber", "\\notag"})
_TITLE_MARK = re.compile(r"\$\^\{?(?:\*|\\(?:ast|star|d?dagger|dag))\}?\$$")
# LaTeX's own maths commands have no capital inside their names. Those that do come from a package, and set a style.
_PACKAGE_STYLE = re.compile(r"\\[a-zA-Z][a-z]+(?:[A-Z][a-z]+)+(?=\{)")
_LONGEST_FORMULA = 300


class Document:
    def __init__(self, tokens: list[str]) -> None:
        self.title = ""
        self.abstract: list[Block] = []
        self.body: list[Block] = []
        self._stream = Stream(tokens)
        self._pieces: list[str] = []
        self._blocks = self.body  # where paragraphs go now
        self._large_type = ""
        self._past_title = self._has_sections = False
        while self._stream.stack:
            self._read(self._stream.stack.pop())
        self._end_paragraph()
        self.title = _TITLE_MARK.sub("", self.title or self._large_type).strip()

    def _read(self, token: str) -> None:
        stream = self._stream
        if token == PARAGRAPH:
            self._end_paragraph()
        elif token in _LEVELS:
            self._end_paragraph()
            if not stream.take("*") and token == "\\section":
                self._end_abstract()  # in case the author has not
            stream.option()
            self._blocks.append(Block(_line(stream.argument()), _LEVELS[token], marked=True))
            self._past_title = True
            self._has_sections |= self._blocks is self.body
        elif token == "\\title":
            stream.option()
            title = _line(stream.argument())
            # A later title is a supplement's.
            self.title = self.title if self._past_title and self.title else title or self.title
        elif token == "\\maketitle":
            self._past_title = True
        elif token == "\\abstract":
            self._abstract_command()
        elif token == "\\endabstract":
            self._end_abstract()
        elif token in {"\\begin", "\\end"}:
            self._environment(token == "\\begin", stream.name())
        elif token in _LARGE:
            self._note_large_type()
        else:
            self._pieces.append(_text(token, stream))

    def _end_paragraph(self) -> None:
        if text := close_gaps("".join(self._pieces)):
            self._blocks.append(Block(text))
        self._pieces.clear()

    def _begin_abstract(self) -> None:
        self._end_paragraph()
        self._stream.option()
        self._blocks = [] if self.abstract else self.abstract  # a second one is a translation

    def _end_abstract(self) -> None:
        self._end_paragraph()
        if self._blocks is self.abstract:
            self.abstract.append(END_OF_ABSTRACT)
            if not self._has_sections:
                self.body.clear()  # the title page
        self._blocks = self.body

    def _abstract_command(self) -> None:
        stream = self._stream
        stream.option()
        if stream.peek() != "{":
            stream.push(["\\section", "{", "Abstract", "}"])
            return
        tokens = stream.argument()
        for _ in range(4):  # Astronomy & Astrophysics has five parts
            if stream.peek() == "{":
                tokens += [PARAGRAPH, *stream.argument()]
        self._begin_abstract()
        stream.push([*(token for token in tokens if token != "\\abstract"), "\\endabstract"])

    def _environment(self, begins: bool, name: str) -> None:
        stream = self._stream
        is_abstract = name in _ABSTRACTS and not (name == "summary" and self._has_sections)
        if name == "document" and begins:
            self._pieces.clear()
            self.body.clear()
        elif name == "document":
            stream.stack.clear()
        elif is_abstract and begins:
            self._begin_abstract()
        elif is_abstract:
            self._end_abstract()
        elif not begins:
            stream.push([PARAGRAPH] if name in {"center", "flushleft", "titlepage", "quote"} else [" "])
        elif name in _FORMULAS:
            self._pieces.append(_display(stream, name))
        elif name in {"appendix", "appendices"}:
            stream.push(["\\section", "{", "Appendix", "}"])
        elif f"\\{name}" in _LARGE:
            self._note_large_type()
        else:
            stream.option()
            if name in {"minipage", "spacing", "multicols", "otherlanguage", "adjustwidth"}:
                stream.argument()

    def _note_large_type(self) -> None:
        """A paper with no `\\title`, as in PLOS's template, sets its title by hand in the first large type."""
        if not (self._large_type or self._past_title or self.abstract):
            self._end_paragraph()
            ahead = Stream(self._stream.stack[:-200:-1])
            ahead.take(PARAGRAPH)
            self._large_type = _line(ahead.until("}", PARAGRAPH, "\\end"))


def _line(tokens: list[str]) -> str:
    stream, pieces = Stream(tokens), []
    while stream.stack:
        pieces.append(_text(stream.stack.pop(), stream))
    return close_gaps("".join(pieces))


def _text(token: str, stream: Stream) -> str:
    """What a token puts on the page, with the arguments that it takes from the stream."""
    if token in _MATHS:
        return _formula(stream.until(_MATHS[token], PARAGRAPH))
    if token in {"{", "}"}:
        return ""
    if token[0] != "\\":
        if "://" in token:
            return token
        return token.replace("~", " ").replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")
    if token in _SIGNS:
        return _SIGNS[token]
    if token == "\\ensuremath":
        return _formula(stream.argument())
    if token in _ACCENTS:
        return _symbol(f"{token}{{{stream.name()[:10]}}}")
    if token in _LETTERS and stream.stack[-1:] == [" "]:
        stream.stack.pop()
    if token in {"\\begin", "\\end"}:
        stream.argument()
    elif token in _SPACING:
        stream.take("=")
        if length := _LENGTH.match(stream.peek()):
            stream.push(list(filter(None, [stream.next()[length.end() :]])))
    elif token != PARAGRAPH and token not in _LARGE:
        # An unknown command with an argument is a style. One without is most likely the name of something.
        wraps_text = stream.stack[-1:] == ["{"] and stream.stack[-2:-1] != ["}"] and token not in _LETTERS
        symbol = _symbol(token + "{}")
        return "" if symbol == token[1:] and (wraps_text or stream.peek() in {PARAGRAPH, ""}) else symbol
    return " "


@lru_cache(maxsize=4096)
def _symbol(tex: str) -> str:
    return to_unicode(tex)


def _display(stream: Stream, name: str) -> str:
    tokens = []
    while stream.stack:
        tokens += stream.until("\\end")
        if stream.name() == name:
            break
    return f" {_formula(tokens)} "


def _formula(tokens: list[str]) -> str:
    kept = [token for token in tokens if token not in _NOT_MATHS and token != PARAGRAPH]
    # A command's name must not run into a letter that a macro put after it.
    spaced = (
        f" {token}" if token[0].isalpha() and re.fullmatch(r"\\[a-zA-Z]+", last) else token
        for last, token in pairwise(["", *kept])
    )
    formula = " ".join("".join(spaced).replace("&", "").split())
    formula = _PACKAGE_STYLE.sub("", formula)
    return f"${formula}$" if 0 < len(formula) <= _LONGEST_FORMULA else ""
