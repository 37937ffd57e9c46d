"""TeX as authors type it in abstracts, to Unicode and back."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import regex

# A dollar sign before a number that runs on into words ("$5 million and $10") is money.
_FORMULA = re.compile(
    r"\$\$(.{1,400}?)\$\$|\\\((.{1,400}?)\\\)|\\\[(.{1,400}?)\\\]"
    r"|(?<!\\)\$(?!\d[^$\\^_=]{0,400}(?:\s[a-z]{2,}\b|\$\d))((?:\\.|[^$\\]){1,400})\$"
)
_GROUP = r"(?P<group>\{(?:[^{}]|(?&group))*+\})"
_SCRIPT = regex.compile(rf"(?<!\\)(?P<mark>[_^])\s*(?P<body>{_GROUP}|\\[a-zA-Z]+(?&group)?|[^\s{{}}\\])")
_COMMAND = re.compile(r"\\([a-zA-Z]+)(\s*\{)?")
_SILENT = re.compile(r"rm|it|bf|sf|tt|sc|em|sl|cal|left|right|[bB]igg?[lr]?|\w+style|(no)?limits|xspace|small|noindent")
_FUNCTION = re.compile(r"\\(log|ln|exp|sin|cos|tan|max|min|dim|det|mod)\s+(?=[\w\\])")
_WORDS = re.compile(r"\\(?:text\w*|mbox)\s*\{[^{}]*\}")
_KEPT_SPACE = "\ue000"
_MAX_DEPTH = 20

_LOWERED = dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_RAISED = dict(zip("0123456789+-=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
SUBSCRIPTS = "".join(_LOWERED.values())
SUPERSCRIPTS = "".join(_RAISED.values())
_ALREADY_RAISED = {"∘": "°", "*": "*", "∗": "*", "'": "′", "′": "′", "†": "†"}

_TYPOGRAPHY = str.maketrans(
    {"\u2010": "-", "\u2011": "-", "\u00ad": "", "\u200b": "", "\ufeff": "", "\0": " ", "µ": "μ"}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
_SPELLED_SCRIPT = r"(?<=\w)(?:\^(?:\w+|\([^()]*\))|_(?:\p{Greek}\w*|\([^()]*\)))"
_UNICODE_MATHS = regex.compile(
    rf"{_SPELLED_SCRIPT}|[{SUBSCRIPTS}]+|[{SUPERSCRIPTS}]+|[[\p{{Greek}}\p{{Math}}°′]--\p{{ASCII}}]", regex.V1
)


def to_unicode(text: str) -> str:
    """`CO$_2$ and Erd\\H{o}s` becomes `CO₂ and Erdős`, on one line. Text without TeX keeps its signs."""
    text = " ".join(text.translate(_TYPOGRAPHY).split())
    parts, end = [], 0
    for match in _FORMULA.finditer(text):
        parts += [_prose(text[end : match.start()]), _formula(match[match.lastindex or 0])]
        end = match.end()
    parts.append(_prose(text[end:]))
    return unicodedata.normalize("NFC", " ".join("".join(parts).split()))


def simplify_maths(text: str) -> str:
    """Unicode for the formulas that are only Greek letters, signs and scripts. Others need their TeX to be restored."""

    def simplify(match: re.Match[str]) -> str:
        shown = to_unicode(match[0])
        return shown if not shown.isascii() and to_unicode(to_tex(shown)) == shown and "/" not in shown else match[0]

    return _FORMULA.sub(simplify, text)


def to_tex(title: str, source: str = "") -> str:
    """Write the maths of a Unicode title as TeX, in the source's own words where it has the same formula."""
    typed = {}
    for match in _FORMULA.finditer(" ".join(source.split())):
        body = match[match.lastindex or 0]
        shown = to_unicode(f"\\({body}\\)")
        if not re.fullmatch(r"[0-9]*|[aAI]", shown):
            typed[shown] = f"${body.strip()}$"
    known = [
        ("(?<![A-Za-z0-9])" if shown[0].isascii() else "")
        + regex.escape(shown)
        + ("(?![A-Za-z0-9])" if shown[-1].isascii() else "")
        for shown in sorted(typed, key=len, reverse=True)
    ]
    maths = regex.compile("|".join([*known, _UNICODE_MATHS.pattern]), regex.V1)
    return maths.sub(lambda match: typed.get(match[0]) or _symbol_to_tex(match[0]), title).replace("$$", " ")


def _symbol_to_tex(symbol: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    if symbol[0] in "_^":
        body = symbol[2:-1] if symbol[1] == "(" else symbol[1:]
        return f"${symbol[0]}{{{to_tex(body).replace('$', ' ').strip()}}}$"
    if symbol[0] in SUBSCRIPTS + SUPERSCRIPTS:
        body = unicodedata.normalize("NFKC", symbol).replace("−", "-")
        return f"${'_' if symbol[0] in SUBSCRIPTS else '^'}{{{body}}}$"
    tex = unicode_to_latex(symbol, replacement_latex_protection="braces-all", unknown_char_warning=False)
    return re.sub(r"^\{\\ensuremath\{(.*)\}\}$", r"$\1$", tex)


def _prose(text: str) -> str:
    # A tie joins two words, as in "Fig.~2". Beside a lone letter or a space it is the sign, as in "z~2".
    text = re.sub(r"(?:(?<=\w\w)|(?<=[\d.]))~(?=[\w\\]|$)", " ", text)
    text = re.sub(r"(?<!\\)~", "∼", text)
    text = re.sub(r"(?<=\w)\{([^ -~])\}(?=\w)", r"\1", text)  # what is left of an accent: Schr{ö}dinger
    if "\\" in text:
        return _render(re.sub(r"(?<!\\)([%&#$])", r"\\\1", text))
    return text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")


@lru_cache(maxsize=4096)
def _formula(tex: str) -> str:
    if tex.count("{") > 100:
        return tex
    tex = _WORDS.sub(lambda match: match[0].replace(" ", _KEPT_SPACE), tex)
    tex = _FUNCTION.sub(rf"\1{_KEPT_SPACE}", tex)
    tex = re.sub(r"\\[,;: ]|\\q?quad\b|~", _KEPT_SPACE, tex)
    tex = _SCRIPT.sub(_script, tex)
    return _render(re.sub(r"(?<!\\)%", r"\\%", tex)).replace(" ", "").replace(_KEPT_SPACE, " ")


def _script(match: regex.Match[str]) -> str:
    body = _formula(match["body"]).replace("−", "-").replace(" ", "")
    table = _LOWERED if match["mark"] == "_" else _RAISED
    if match["mark"] == "^" and body in _ALREADY_RAISED:
        body = _ALREADY_RAISED[body]
    elif all(character in table for character in body):
        body = "".join(table[character] for character in body)
    else:
        body = match["mark"] + (body if len(body) == 1 or body.isalnum() else f"({body})")
    return f"{{{body}}}"


def _render(tex: str) -> str:
    if _depth(tex) > _MAX_DEPTH:
        return tex
    converter = _converter()

    def spell_out_unknown(match: re.Match[str]) -> str:
        # pylatexenc drops commands it does not know, and an author's \Msun or \ourmethod is a word of the text.
        if _SILENT.fullmatch(match[1]):
            return match[2] or ""
        if converter.latex_context.get_macro_spec(match[1]) is not None:
            return match[0]
        wraps_text = match[2] and not match.string.startswith("}", match.end())
        return match[2] if wraps_text else match[1] + (match[2] or "")

    try:
        return str(converter.latex_to_text(_COMMAND.sub(spell_out_unknown, tex)))
    except Exception:  # pylatexenc fails in many ways on commands that lack their arguments
        return tex


def _depth(tex: str) -> int:
    depth = deepest = 0
    for brace in re.findall(r"[{}]", tex):
        depth += 1 if brace == "{" else -1
        deepest = max(depth, deepest)
    return deepest


@cache
def _converter() -> Any:
    import logging

    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    return LatexNodes2Text(strict_latex_spaces={"between-latex-constructs": True})
