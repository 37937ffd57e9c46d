"""What databases leave in titles and abstracts: HTML and JATS tags, entities, and text that was decoded wrongly."""

import html
import re

# Only tags that publishers use, so that "a<b and c>d" stays as it is.
_INLINE = "a|b|bold|em|font|i|img|inf|italic|sc|scp|small|span|strong|sub|sup|tt|u|underline|mml:\\w+"
_BLOCK = "abstract|br|div|h[1-6]|li|ol|p|sec|title|ul"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*+\s*/?"""
_TAG = re.compile(rf"</?(?:(?P<block>(?:jats:)?(?:{_BLOCK}))|{_INLINE}|jats:[\w-]+){_ATTRIBUTES}>", re.IGNORECASE)
_SCRIPT = re.compile(r"<((?:jats:)?(sub|inf|sup))>([^<>]{1,20})</\1>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8}\d{0,2});")
# "Ã©" for "é", as a UTF-8 table has it once Excel has opened and saved it.
_MOJIBAKE = re.compile(r"[ÂÃÄÅÎÏâ][^\x00-\x7f]")

_SIGNS = "0123456789+-−"
_RAISED = str.maketrans(_SIGNS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans(_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋")


def script(tag: str, text: str) -> str:
    """A number in `sub` or `sup`, lowered or raised: ten to the sixth must not turn into 106."""
    if text.strip(_SIGNS):
        return f"^{text}" if tag == "sup" and text.lstrip("+-−")[:1].isdigit() else text
    return text.translate(_RAISED if tag == "sup" else _LOWERED)


def without_markup(text: str) -> str:
    if not text.isascii() and _MOJIBAKE.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    if "<" in text and any(sign in text for sign in ("</", "<br", "<img ")):
        text = _SCRIPT.sub(lambda match: script(match[2].lower(), match[3]), text)
        text = _TAG.sub(lambda match: "\n" if match["block"] else "", text)
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    # html.unescape would also read the "&not" of "&notes;".
    character = html.unescape(entity[0])
    return character if len(character) <= 2 else entity[0]
