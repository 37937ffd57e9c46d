"""The words of a PDF page, each with its place and its type."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from titlesmith.readers.manuscripts.typography import script, without_ligatures

_BOLD = re.compile(rb"(?i:bold|black|demi|heavy)|-Medi|BX|CMB\d|T[BZ]I?$|[.-]BI?(?:$|\+)")
# PDFium reports a hyphen at a line's end as \x02, and gives no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
# TeX's older fonts draw an accent as a character of its own, before its letter.
_ACCENTS = dict(zip("´`¨ˆ˜ˇ˘˝˚¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030b\u030a\u0327", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([a-zA-Zı])")
# Fonts in TeX's T1 encoding that do not say what their characters mean.
_T1 = str.maketrans({"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl", "\x15": "–", "\x16": "—"})
_MATHS_ALPHABETS = re.compile("[\U0001d400-\U0001d7ff]+")
_MAY_BE_SCRIPT = re.compile(r"[0-9]|[^\x00-\x7f]")
SMALLER = 0.85


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # from the foot of the page
    size: float
    bold: bool


class Page:
    def __init__(self, textpage: Any) -> None:
        self._page = textpage.raw
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._font = ctypes.create_string_buffer(128)

    def words(self) -> Iterator[Word]:
        """Upright words, in the order of the file. Stamps and watermarks are set at an angle."""
        page, code = self._page, pdfium.FPDFText_GetUnicode
        codes = map(code, repeat(page), range(pdfium.FPDFText_CountChars(page)))
        text = "".join(map(chr, map(min, codes, repeat(0x10FFFF))))
        # Python counts \x1c to \x1f as spaces, and a T1 font has ligatures there.
        for match in _WORD.finditer(re.sub("[\x1c-\x1f]", "x", text)):
            first, last = match.start(), match.end() - 1
            left, baseline, size = self._place(first)
            if size < 1 or abs(self._matrix.b) > 0.05 * abs(self._matrix.a):
                continue
            letters = text[first : last + 1]
            # Each call into PDFium costs, so only words that may have a script are looked at letter by letter.
            if last > first and (_MAY_BE_SCRIPT.search(letters) or abs(self._baseline(last) - baseline) > 0.1 * size):
                letters, baseline, size = self._with_scripts(letters, first)
            pdfium.FPDFText_GetLooseCharBox(page, last, self._box)
            pdfium.FPDFText_GetFontInfo(page, first, self._font, len(self._font), None)
            yield Word(_spelt(letters), left, self._box.right, baseline, size, bool(_BOLD.search(self._font.value)))

    def _place(self, index: int) -> tuple[float, float, float]:
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return self._x.value, self._y.value, abs(pdfium.FPDFText_GetFontSize(self._page, index)) * scale

    def _baseline(self, index: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._y.value

    def _with_scripts(self, letters: str, first: int) -> tuple[str, float, float]:
        """A word with its superscripts and subscripts, and the baseline and size of its main letters."""
        places = [self._place(first + offset) for offset in range(len(letters))]
        _, baseline, size = max(places, key=lambda place: place[2])
        shifts = [0 if own > SMALLER * size else shift_of(y - baseline, size) for _, y, own in places]
        text = ""
        for shift, group in groupby(zip(letters, shifts, strict=True), key=lambda pair: pair[1]):
            run = "".join(letter for letter, _ in group)
            text += script(run, raised=shift > 0, after=text) if shift else run
        return text, baseline, size


def shift_of(offset: float, size: float) -> int:
    """1 for a superscript, -1 for a subscript, and 0 for type on the baseline, such as small capitals."""
    return (offset > 0.1 * size) - (offset < -0.08 * size)


def _spelt(letters: str) -> str:
    if letters.isascii() and letters.isprintable():
        return letters
    letters = without_ligatures(letters.translate(_T1)).replace("\x02", "-")
    letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    letters = _MATHS_ALPHABETS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), letters)
    accented = _ACCENTED.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], letters)
    return unicodedata.normalize("NFC", accented)
