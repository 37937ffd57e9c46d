"""An abstract without what publishers wrap around it, and the reasons for which one cannot be titled."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from titlesmith.paper import Paper

MIN_WORDS = 4
# Chinese, Japanese and Thai put no spaces between words, so length is also counted in their letters.
MIN_UNSPACED_LETTERS = 8
# A notice is looked for only this near an end of the abstract.
NOTICE_CHARS = 1000
KEYWORD_CHARS = 600

_INVISIBLE = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_WORD = re.compile(r"[^\W\d_]\S*")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")

# "Abstract algebra is" and "Abstract Meaning Representation is" open real abstracts. So a label is followed by a
# mark or a line end, or is in capitals, or comes before a word that only starts sentences.
_LABEL = re.compile(
    r"""\s*(?:
        (?i:abstract|summary)[ \t]*(?:[:.—–]+|-+(?=\s|[A-Z])|\r?\n(?!\s*[a-z]))
      | (?:ABSTRACT|SUMMARY|A\ B\ S\ T\ R\ A\ C\ T|a\ b\ s\ t\ r\ a\ c\ t)\s(?=\s*\w?[a-z\s]|\s*[A-Z]+:)
      | (?:Abstract|Summary)\s*(?=(?:A|An|The|This|These|We|Our|In|On|For|To|It|As|At|By|Here|There|Many|Most|Although
          |While|When|With|Despite|Recent|Recently|Background|Objectives?|Purpose|Aims?|Introduction|Motivation)\b)
    )""",
    re.VERBOSE,
)
_SENTENCE_START = r"(?:(?<=[.!?)\]”\"]\s)|(?<=[.!?])|(?<=\n)(?![a-z]))"
_YEAR = r"(?:19|20)\d\d"
_NOTICE = re.compile(
    rf"""(?:(?:Crown\ )?(?i:copyright):?\s?|(?<=\s))[©Ⓒⓒ](?=\s?(?:{_YEAR}|[Tt]he\ [Aa]uthor))
      | {_SENTENCE_START}[(\[]?(?:
          (?:(?:Crown\ )?(?i:copyright):?\ ?)?(?:[©Ⓒⓒ]|\([cC]\)\ ?(?={_YEAR}\b(?!\ [a-z])))
        | (?:Crown\ )?(?i:copyright):?\ (?:\([cC]\)|{_YEAR}|(?:by\ |held\ by\ )?[Tt]he\ [Aa]uthor)
        | (?i:all\ rights\ reserved)(?:\.|$)
        | Published\ (?:{_YEAR}\.\ This|by\ (?:Elsevier|Oxford|Wiley|John\ Wiley|Springer|BMJ|Wolters|Cambridge))
        | This\ (?:article|work)\ is\ (?:protected\ by\ copyright|licensed\ under\ a\ Creative)
        | This\ is\ an\ [Oo]pen[-\ ][Aa]ccess\ article
        | (?i:psycinfo)\ Database\ Record | ABSTRACT\ (?:FROM|TRUNCATED)
      )""",
    re.VERBOSE,
)
_NOTICE_HINTS = (
    "©",
    "ⓒ",
    "(c)",
    "copyright",
    "reserved",
    "published",
    "access article",
    "creative c",
    "abstract ",
    "psycinfo",
)
_NOT_A_NOTICE = re.compile(r"\b(?:[Ww]e|[Oo]ur|was|were(?! made)|[Rr]esults|RESULTS)\b")
# Scopus used to put the notice first: "© 2019 Elsevier B.V. Otters dive", often with no space before the abstract.
_OPENING_NOTICE = re.compile(
    rf"(?:(?:Crown )?Copyright:? ?(?:©|\([cC]\)|(?={_YEAR}))|©|\([cC]\)(?= {_YEAR}))"
    r"(?:.{0,150}?(?i:all rights reserved)\.?(?=\s?\w)"
    r"|.{0,200}?(?:B\.V\.|Ltd\.?|Inc\.|LLC\.?|GmbH\.?|et al\.|[a-z)\d]\.|[A-Z]{2}\.)"
    r"(?!\s?(?:Published by|Licensee|Ltd|Inc\b|& Co|KG))(?=\s?[A-Z])|.{0,80}\n(?=[A-Z]))"
)
_KEYWORD_LABEL = (
    r"(?i:(?:author |additional )?key[ -]?words?(?: and phrases)?|index terms|ccs concepts|subject headings"
    r"|(?:jel|pacs|msc|ams|(?:\d{4} )?mathematics subject)(?: (?:classifications?|codes?|numbers?|\d{4})){0,2})"
)
_KEYWORDS = re.compile(
    rf"{_SENTENCE_START}{_KEYWORD_LABEL}(?: ?[:—–]| ?-+ |\.?\n(?=.*[,;·])|\. (?=.*[,;·]))"
    rf"|{_SENTENCE_START}(?:KEY ?WORDS|Key ?[Ww]ords(?= [A-Z]))\b"
    r"|(?<= )(?:Key ?[Ww]ords|KEY ?WORDS|Index Terms) ?[:—]"
)
_KEYWORD_HINTS = ("keyword", "key word", "key-word", "index terms", "ccs c", "subject ", "jel", "pacs", "msc", " ams")
_NOT_A_LIST = re.compile(r"\b(?:[Ww]e|is|are|was|were|has|have|can)\b")
_OPENING_KEYWORDS = re.compile(rf"{_KEYWORD_LABEL} ?[:—].{{1,{KEYWORD_CHARS}}}\n(?=[A-Z])")
_PLACEHOLDER = re.compile(
    r"""to\ ?do|tb[acdw]|fixme|n\ ?a|nan|null|none|nil|x+|unknown|missing|pending|placeholder|abstract|summary
      | (?:to\ ?do|tbd|fixme)\ (?:add|write|insert|fill|finish|complete|abstract|later).*
      | (?:this\ )?(?:article|paper|record|item|chapter)\ (?:has\ no|does\ not\ have\ an)\ abstract.*
      | (?:there\ is\ )?(?:no|without)\ (?:abstract|summary)(?:\ (?:is|was|available|provided|found|for)\b.*)?
      | (?:an?\ |the\ )?(?:abstract|summary)\ (?:is\ )?(?:not\ (?:yet\ )?(?:available|provided|required|applicable)
          |unavailable|missing|(?:text\ )?(?:goes\ )?here\b|to\ (?:follow|come|be\ (?:written|added))|coming\ soon).*
      | (?:please\ )?(?:insert|add|write|put|type|paste|enter|place)\ (?:(?:your|the|an)\ )?abstract\b.*
      | (?:your|the)\ abstract\ (?:text\ )?(?:goes\ here|should\ go\ here).* | this\ is\ (?:the|my|an)\ abstract
      | not\ (?:available|applicable)|to\ be\ (?:written|added|done|completed|determined)(?:\ later|\ soon)?""",
    re.VERBOSE,
)


def one_line(text: str) -> str:
    """The text with single spaces and composed accents, and without the characters that cannot be seen."""
    if "  " in text or not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text.strip())


def tidy(text: str) -> str:
    """The abstract on one line, without its label, its copyright notice or its keyword list."""
    # Line ends are kept for now: one is all that sets off some labels and keyword lists.
    text = "\n".join(filter(None, map(one_line, text.splitlines())))
    for opening in (_LABEL, _OPENING_KEYWORDS, _OPENING_NOTICE, _LABEL):
        if found := opening.match(text):
            text = text[found.end() :].lstrip()
    # Most abstracts have no tail to lose, and looking for a few words is far quicker than the patterns.
    tail = text[-NOTICE_CHARS:].lower().replace("\n", " ")
    if any(map(tail.__contains__, _NOTICE_HINTS)):
        text = _without_tail(text, _NOTICE, NOTICE_CHARS, _NOT_A_NOTICE)
    if any(map(tail.__contains__, _KEYWORD_HINTS)):
        text = _without_tail(text, _KEYWORDS, KEYWORD_CHARS, _NOT_A_LIST)
    return text.replace("\n", " ")


def _without_tail(text: str, opening: re.Pattern[str], reach: int, prose: re.Pattern[str]) -> str:
    """The text up to the first opening after which the authors say nothing more."""
    for found in opening.finditer(text, max(len(text) - reach, 1)):
        if not prose.search(text, found.end()):
            return text[: found.start()].rstrip()
    return text


def refusal(abstract: str | None) -> str | None:
    """Why this text cannot be titled, or None if it can."""
    text = (abstract or "").strip()
    if not text:
        return "The abstract is empty."
    shown = one_line(text[:60]) + "…" * (len(text) > 60)
    if "lorem ipsum dolor" in text[:80].lower() or (len(text) < 200 and _is_placeholder(text)):
        return f'The abstract is only a placeholder ("{shown}"). Put the real one in its place.'
    if not _long_enough(text):
        return f'The abstract ("{shown}") is too short to title. Give at least one full sentence.'
    return None


def _is_placeholder(text: str) -> bool:
    words = " ".join(re.findall(r"[^\W_]+", text.lower()))
    return bool(_PLACEHOLDER.fullmatch(words)) or words == "lorem ipsum" or text.startswith(("TODO", "TO DO", "TBD:"))


def _long_enough(text: str) -> bool:
    words = set()
    for word in _WORD.finditer(text):
        words.add(word[0])
        if len(words) >= MIN_WORDS:
            return True
    return len(_UNSPACED.findall(text)) >= MIN_UNSPACED_LETTERS


def make_paper(
    id: str,
    title: str | None,
    abstract: str | None,
    domain: Iterable[str] = (),
    warnings: Iterable[str] = (),
    sections: Iterable[tuple[str, str]] = (),
    columns: Mapping[str, Any] | None = None,
) -> Paper:
    """A tidy paper. If its abstract cannot be titled, it has none, and `error` says why."""
    abstract = tidy(abstract or "")
    error = refusal(abstract)
    return Paper(
        id=id,
        title=one_line(title or "") or None,
        abstract=None if error else abstract,
        domain=tuple(domain),
        warnings=tuple(warnings),
        error=error,
        sections=tuple(sections),
        columns=columns or {},
    )
