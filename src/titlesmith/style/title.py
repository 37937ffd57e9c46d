"""A title as the rules read it: its words, with its maths set aside."""

import re
from dataclasses import dataclass
from functools import cached_property

from titlesmith.errors import TitlesmithError
from titlesmith.style.lexicon import is_ordinary

MAX_CHARS = 1000
MATHS = "\ufffc"
"""Stands for each character of a formula, so that positions in the prose are positions in the title."""

# "$5 to $10" is money: a formula that opens on a digit does not run on into words.
FORMULA = re.compile(
    r"\$\$.{1,400}?\$\$|\\\(.{1,400}?\\\)|(?<!\\)\$(?!\d[^$\\^_=]{0,400}(?:\s[A-Za-z]{2}|\$\d))(?:\\.|[^$\\]){1,400}\$",
    re.S,
)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_WORD = re.compile(rf"(?:[^\W_]|[{MATHS}\u0300-\u036f])+(?:['’][^\W\d_]+)?")
_SAME_SIGN = str.maketrans("\u2010\u2011\u00a0\u202f\t\r\n", "--     ")


@dataclass(frozen=True)
class Token:
    """A word, or one part of a compound, with the signs that stand between it and its neighbours."""

    text: str
    start: int
    end: int
    before: str
    after: str

    @cached_property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'")

    @cached_property
    def bare(self) -> str:
        """Lower case, without a possessive ending."""
        return self.lower.removesuffix("'s")


@dataclass(frozen=True)
class Title:
    text: str

    def __post_init__(self) -> None:
        if len(self.text) > MAX_CHARS:
            raise TitlesmithError(
                f"The title has {len(self.text):,} characters, and at most {MAX_CHARS:,} are read. Is it an abstract?"
            )
        if not any(character.isalnum() for character in self.text):
            raise TitlesmithError("The title is empty: it has no letters or digits.")

    @cached_property
    def prose(self) -> str:
        return hide_maths(self.text)

    @cached_property
    def words(self) -> list[str]:
        """What an editor counts: a compound or a formula is one word, and a lone dash is none."""
        return [word for word in re.split(r"\s+|—|---", self.prose) if _WORD.search(word)]

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.prose)

    def quote(self, first: Token, last: Token) -> str:
        return self.text[first.start : last.end]


def hide_maths(text: str) -> str:
    """The text at the same length, with TeX blanked out and one kind of hyphen and of space."""
    for pattern in FORMULA, _COMMAND:
        text = pattern.sub(lambda match: MATHS * len(match[0]), text)
    return text.translate(_SAME_SIGN)


def tokenize(prose: str) -> list[Token]:
    gaps = _WORD.split(prose)
    return [Token(word[0], *word.span(), gaps[i], gaps[i + 1]) for i, word in enumerate(_WORD.finditer(prose))]


def run_from(tokens: list[Token], start: int, most: int) -> list[Token]:
    """Up to `most` tokens from `start` on, for as long as only a space or a hyphen parts them."""
    run = tokens[start : start + 1]
    for token in tokens[start + 1 : start + most]:
        if token.before not in (" ", "-", "–", "--"):
            break
        run.append(token)
    return run


def is_shouted(prose: str) -> bool:
    """Whether a title is typed in capitals throughout, which a string of acronyms is not."""
    words = re.findall(r"[^\W\d_]{2,}", prose)
    capitals = [word for word in words if word.isupper()]
    if len(capitals) < max(2, 0.8 * len(words)):
        return False
    ordinary = [word for word in capitals if is_ordinary(word)]
    return 2 * len(ordinary) >= len(words) and any(len(word) > 3 for word in ordinary)
