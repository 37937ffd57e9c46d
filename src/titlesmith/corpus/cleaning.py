"""Which papers a corpus is better without, and what makes two of them the same."""

import re
import unicodedata
from hashlib import blake2b

from titlesmith.paper import Paper

# In a copy with the same title, this many opening letters of the abstract are enough to know it by.
OPENING_LETTERS = 100

_WORK = r"(?:paper|article|manuscript|submission|preprint|work|note|draft|version|letter|entry|report|abstract)"
# Always of the paper itself: patients, drugs and troops are withdrawn too, and a paper may replace a withdrawn one.
_WITHDRAWN = re.compile(
    rf"""^\W*(?:{_WORK}\ )?(?:(?:has\ been|is)\ )?(?:withdrawn|retracted)
        (?:\W*$|[.:;,\])]|\ (?:by|due|because|for|as)\b)
      | (?:\bthis|(?:^|[.:;]\ )the)\ {_WORK}\ (?:(?:has|have|had)\ been|is|was|is\ being)
        \ (?:\w+ly\ )?(?:withdrawn|retracted)
      | \b(?:we|i|authors?)\ (?:\w+\ ){{0,4}}(?:withdrawn?|withdrew|retract(?:ed)?)\ this\ {_WORK}
      | \bwithdrawn\ by\ (?:the\ authors?|arxiv)""",
    re.IGNORECASE | re.VERBOSE,
)
_ARXIV_ID = re.compile(r"(?i)(?:arxiv:|.*arxiv\.org/(?:abs|pdf)/)?(\d{4}\.\d{4,5}|[a-z-]+[/_]?\d{7})(?:v\d+)?")
_NOT_A_LETTER = re.compile(r"[\W_]+")


def reason_to_drop(paper: Paper) -> str | None:
    comments = paper.columns.get("comments")
    notes = [paper.title, paper.abstract or paper.columns.get("abstract"), comments]
    if any(_says_withdrawn(note) for note in notes if isinstance(note, str)):
        return "withdrawn"
    if paper.error:
        return "no usable abstract" if paper.error.startswith("The abstract") else "broken record"
    return None if paper.title else "no title"


def _says_withdrawn(note: str) -> bool:
    note = note.lower()
    return ("withdr" in note or "retract" in note) and bool(_WITHDRAWN.search(" ".join(note.split())))


def plain_id(id: str) -> str:
    """An id as every source would spell it: arXiv:hep-th/9901001v2 and the file hep-th9901001 are one paper."""
    arxiv = _ARXIV_ID.fullmatch(id)
    return (re.sub("[/_]", "", arxiv[1]) if arxiv else id).casefold()


def letters(text: str) -> str:
    """What is left to compare without case, spacing and punctuation."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


def fingerprint(*texts: str) -> int:
    """64 bits that are the same on every machine and in every run."""
    return int.from_bytes(blake2b("\n".join(texts).encode(), digest_size=8).digest(), signed=True)
