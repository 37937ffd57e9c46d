"""Plain ASCII for the models, and the way back.

T5 has no token for Greek letters, most accents or `\\ { } ^ ~ <`. It does know "beta" and "Erdos" from pre-training, so
it reads and writes those, and the abstract says how each is really spelled.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache

from anyascii import anyascii

from titlesmith.notation.tex import SUPERSCRIPTS

# None of these names is an English word, so a name in a title can only stand for its sign.
_SIGNS = {
    "<": "lt", "≤": "leq", "≥": "geq", "≲": "lesssim", "≳": "gtrsim", "≪": "lessless", "≠": "neq", "∼": "sim",
    "~": "sim", "≈": "approx", "≃": "simeq", "∞": "infty", "∈": "isin", "⊂": "subsetof", "⊗": "otimes", "⊕": "oplus",
    "⊙": "odot", "√": "sqrt", "∝": "propto", "∇": "nabla",
}  # fmt: skip
_STAND_INS = {"^": "**", "{": "(", "}": ")", "\\": "/", "`": "'", "→": "->", "±": "+/-", "°": " deg", "—": " - "}
_OUTSIDE_VOCABULARY = re.compile(r"[^ -~]|[\\{}^~<`]")
_EXPONENT = re.compile(rf"(?<=[0-9])(?=[{SUPERSCRIPTS}])")
_LETTERED_NAME = re.compile(r"\b([A-Z][A-Z0-9]{1,20})-([α-ω])(?!\w)")
_PIECES = re.compile(r"[-–/,()]")


def to_plain(text: str) -> str:
    """`TGF-β in CO₂` becomes `TGF-beta in CO2`."""
    text = _OUTSIDE_VOCABULARY.sub(lambda match: _stand_in(match[0]), _EXPONENT.sub("**", text))
    return " ".join(text.split())


@cache
def _stand_in(character: str) -> str:
    if character in _SIGNS:
        return f" {_SIGNS[character]} "
    if character in _STAND_INS:
        return _STAND_INS[character]
    if greek := _greek_name(character):
        return greek
    return re.sub(r"[\\{}^~<`]|[^ -~]", " ", anyascii(character))


def _greek_name(character: str) -> str | None:
    name = unicodedata.name(unicodedata.normalize("NFKD", character)[0], "")
    if match := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (?:FINAL )?(\w+)", name):
        letter = match[2].lower().replace("lamda", "lambda")
        return letter.capitalize() if match[1] == "CAPITAL" else letter
    return None


class Spellings:
    """How one Unicode text spells the words that `to_plain` changes."""

    def __init__(self, text: str) -> None:
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for chunk in text.split():
            word = chunk.strip(".,;:!?\"'“”‘’")
            signs = [character for character in word if character in _SIGNS or _greek_name(character)]
            for unit in dict.fromkeys([word, word.strip("()[]"), *_PIECES.split(word), *signs]):
                votes[to_plain(unit)][unit] += 1
        self._spellings = {
            plain: counts.most_common(1)[0][0] for plain, counts in votes.items() if re.search("[A-Za-z0-9]", plain)
        }
        # "TGF" is not "TGF-β". Where the text never has the name without its letter, a title gets the letter back.
        for match in _LETTERED_NAME.finditer(text):
            name, letter = match[1], to_plain(match[2])
            if votes[name].total() == votes[to_plain(match[0])].total():
                self._spellings |= dict.fromkeys([name, f"{name} {letter}", name + letter], match[0])
        changed = sorted((plain for plain, real in self._spellings.items() if plain != real), key=len, reverse=True)
        for plain in changed:
            self._spellings.setdefault(plain.lower(), self._spellings[plain])
        # A word that the text itself spells plainly ("alpha-helix" beside "α") must win over its parts.
        guards = [plain for plain, real in self._spellings.items() if plain == real and "-" in plain]
        words = sorted({*changed, *guards}, key=lambda plain: (-len(plain), plain)) if changed else []
        self._words = re.compile(
            rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, words)) or '(?!)'})(?![A-Za-z0-9])", re.I
        )

    def restore(self, title: str) -> str:
        """Give each plain word of a title the spelling that it has in the text."""
        return self._words.sub(lambda match: self._spellings.get(match[0], match[0]), title)
