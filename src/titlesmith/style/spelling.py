"""How each word of a title is written in the middle of a sentence, which both cases start from."""

import re
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

from titlesmith.style.evidence import Evidence
from titlesmith.style.lexicon import FUNCTION_WORDS, is_ordinary, word_class, word_list
from titlesmith.style.places import place_spans
from titlesmith.style.title import MATHS, Token, run_from

_TWO_LETTER_WORDS, _UNITS, _FUNCTIONS, _PARTICLES, _LETTERED, _LABELLED, _BORROWED = (
    word_class(name, "casing")
    for name in ("two_letter_words", "units", "functions", "particles", "lettered", "labelled", "borrowed")
)
_NUMBERED = word_class("numbered")
_LATIN_LETTERS = re.compile(r"[a-zß-öø-ɏ\u0300-\u036f']+")
_LATIN_ENDING = re.compile(r"[a-z]{2,}(?:a|us|um|is|i|ae|[ae]ns|es|[aeiy]x|er|or|o|as|ys|ps|on|[sl]e)")
_GENUS_ENDING = re.compile(r"[A-Z][a-z]{2,}(?:a|us|um|is|es|as|ys|ter|[aeiy]x|on|o|ma)")
# What marks a word that no list has as a term and no name: dexmedetomidine, neuroinflammatory.
_TERM = re.compile(
    r"(?:anti|auto|bio|hyper|hypo|inter|intra|macro|micro|multi|nano|neuro|non|photo|poly|post|pseudo|quasi|semi|sub|"
    r"super|ultra)[a-z]{4,}|[a-z]{3,}(?:[ai]ble|al|ant|ary|ase|ate|ed|emia|ene|ent|ic|ide|ine|ing|ism|itis|ity|ive|"
    r"i[sz]e|ly|mab|mide|ness|nib|oid|ole?|oma|one|ory|osis|ous|pam|pathy|pram|[cdlnprtx]in|[st]ion|tomy|yte)s?"
)


@dataclass(frozen=True)
class Spelling:
    text: str
    fixed: bool = False
    """Whether it keeps a lower-case first letter even at the start of a title, as a symbol does."""


@cache
def _names() -> dict[str, str]:
    return {
        name.lower(): name
        for name in sorted(word_list("names") | word_class("names", "casing") | word_class("units"))
        if len(name) > 2
    } | {"ph": "pH"}


@cache
def _phrases() -> dict[str, list[str]]:
    listed = [*sorted(word_list("phrases")), *word_class("phrases", "casing")]
    return {phrase.lower(): phrase.split() for phrase in listed}


@cache
def _taxa() -> tuple[frozenset[str], frozenset[str]]:
    """Genera; and species, both in full and with the genus cut to its initial. All in lower case."""
    names = [name.lower().split() for name in word_list("species") | word_class("species", "casing")]
    pairs = [name for name in names if len(name) == 2]
    species = {f"{start} {epithet}" for genus, epithet in pairs for start in (genus, genus[0])}
    return frozenset(name[0] for name in names), frozenset(species)


def has_known_spelling(word: str) -> bool:
    """Whether the word lists can give a lower-case word its case back."""
    return (
        is_ordinary(word) or word in _names() or any(f"{initial} {word}" in _taxa()[1] for initial in ascii_lowercase)
    )


def spell(tokens: list[Token], evidence: Evidence) -> list[Spelling]:
    """Each word by itself, then what the names of several words overrule."""
    spellings = [_spell_word(tokens, i, evidence) for i in range(len(tokens))]
    for i, text in _in_names(tokens).items():
        if _is_plain(tokens[i].text) and (len(text) == 1 or not (evidence.beside(tokens, i) or "").islower()):
            spellings[i] = Spelling(text, fixed=text in _PARTICLES or text in ("et", "al"))
    for i in range(1, len(tokens)):
        if _is_species(tokens[i - 1], tokens[i], evidence):
            spellings[i - 1 : i + 1] = Spelling(tokens[i - 1].text.capitalize()), Spelling(tokens[i].lower, fixed=True)
    return spellings


def _spell_word(tokens: list[Token], i: int, evidence: Evidence) -> Spelling:
    token = tokens[i]
    typed, ending = token.text[: len(token.bare)], token.text[len(token.bare) :]
    if len(typed) == 1 and typed.isascii():
        return _spell_letter(tokens, i, evidence)
    if not _is_plain(typed) or _is_in_formula(token, is_last=i == len(tokens) - 1):
        return Spelling(token.text, fixed=True)
    if re.fullmatch("ii+|iv|vi+", typed) and i and tokens[i - 1].lower in _NUMBERED:
        return Spelling(typed.upper())
    text = _cased(tokens, i, typed, evidence)
    if _is_symbol(tokens, i, evidence):
        # Only the abstract can say that a symbol's case is wrong.
        is_shown = text != token.bare or evidence.alone(token) or token.bare in ("der", "den")
        return Spelling((text if is_shown else typed) + ending, fixed=True)
    return Spelling(text + ending, fixed=not _is_plain(text))


def _cased(tokens: list[Token], i: int, typed: str, evidence: Evidence) -> str:
    token, word = tokens[i], tokens[i].bare
    name, beside = _names().get(word), evidence.beside(tokens, i)
    if word in FUNCTION_WORDS:
        return beside if beside and beside == typed else word
    seen = beside or evidence.alone(token)
    # The abstract's RESULTS or MICE says nothing of those words, but its BRAID may well head the title.
    if seen and not _is_plain(seen) and is_ordinary(word) and not (i == 0 and token.after.startswith(":")):
        seen = None
    if seen and not (seen.islower() and name and name.istitle() and typed == name):
        return seen
    if name and (typed.islower() or name[0].islower()):
        return name
    if (
        name
        or typed in word_list("either")
        or (typed == "Net" and token.before == "-")
        or (typed[0].isupper() and _heads_subtitle(tokens, i))
    ):
        return typed
    return typed.lower() if is_ordinary(word) or _TERM.fullmatch(word) else typed


def _spell_letter(tokens: list[Token], i: int, evidence: Evidence) -> Spelling:
    token = tokens[i]
    previous = tokens[i - 1].lower if i and token.before == " " else ""
    following = tokens[i + 1].lower if i + 1 < len(tokens) else ""
    if previous in _LETTERED or (token.lower == "i" and previous in _NUMBERED):
        return Spelling(token.text.upper())
    seen = evidence.beside(tokens, i)
    is_article = (
        token.lower == "a"
        and token.after in (" ", ' "', " “", " (", " '", " ‘")
        and (i == 0 or token.before[-1] in " (“\"'‘—" or token.before == "-")
        and following not in FUNCTION_WORDS
        and not (token.text == "A" and (previous in _LABELLED or token.before == "-" or (previous and seen == "A")))
    )
    if is_article or (
        token.lower == "a" and token.before == token.after == "-" and tokens[i - 1].lower in FUNCTION_WORDS
    ):
        return Spelling("a")
    # A first letter may have been raised for standing first: K-means.
    return Spelling(
        seen if seen and i == 0 and token.after == "-" and token.text == token.text[0] else token.text, fixed=True
    )


def _is_plain(word: str) -> bool:
    """Whether it has no capital but perhaps the first, which rules out mRNA and DNA."""
    return word[1:] == word[1:].lower()


def _is_in_formula(token: Token, is_last: bool) -> bool:
    """Also in an address or a file name, or after an accent's TeX."""
    glued_before = token.start > len(token.before) and re.fullmatch(r"\S*(?:[_^\\=@.{})]|\\\S)", token.before)
    glued_after = re.match(r"[_^=@]|://", token.after) or (token.after == "." and token.text.islower() and not is_last)
    return bool(glued_before or glued_after or token.before.endswith(("\\", "#", "@", "://")) or MATHS in token.text)


def _is_symbol(tokens: list[Token], i: int, evidence: Evidence) -> bool:
    token, word = tokens[i], tokens[i].bare
    following = tokens[i + 1] if i + 1 < len(tokens) else None
    if not _LATIN_LETTERS.fullmatch(word) or word in _UNITS or (word != "vs" and not re.search("[aeiouyß-ɏ]", word)):
        return True
    if following is None:
        return len(word) == 2 and word not in _TWO_LETTER_WORDS
    if word in _PARTICLES and token.after == " " and f"{word} {following.lower}" not in _BORROWED:
        surname = following.text[0].isupper() or following.bare in _names()
        in_chain = following.lower in _PARTICLES or (i > 0 and tokens[i - 1].lower in _PARTICLES)
        if in_chain or (surname and not is_ordinary(following.bare)):
            return True
    if word in _FUNCTIONS and (
        token.after == "(" or (token.after == " " and (len(following.text) == 1 or following.lower in _FUNCTIONS))
    ):
        return following.lower != "a"
    if len(word) == 2:
        return word not in _TWO_LETTER_WORDS
    if token.after == "-" and following.text[0].isdigit() and len(word) == 3:  # the genes daf-16 and let-7
        return word == "let" or not is_ordinary(word)
    # A program's name, or a gene's, that its authors write in lower case.
    is_coined = (len(word) <= 3 and token.after != "-") or _heads_subtitle(tokens, i)
    return (
        is_coined
        and not is_ordinary(word)
        and not _TERM.fullmatch(word)
        and (evidence.alone(token) or token.text).islower()
    )


def _heads_subtitle(tokens: list[Token], i: int) -> bool:
    return i == 0 and tokens[0].after.startswith(":")


def _in_names(tokens: list[Token]) -> dict[int, str]:
    """The spelling of each word that is part of a place or a fixed phrase, by position."""
    found = {
        i: tokens[i].text.capitalize()
        for span in place_spans(tokens)
        for i in span
        if tokens[i].lower not in FUNCTION_WORDS and tokens[i].lower != "sub"
    }
    for size in 2, 3:
        for start in range(len(tokens)):
            run = run_from(tokens, start, size)
            if len(run) == size and (phrase := _phrases().get(" ".join(token.lower for token in run))):
                # The first word of a title may stay as it is: Van der Waals, van der Waals.
                found |= {
                    i: _with_case_of(word, tokens[i].text)
                    for i, word in enumerate(phrase, start)
                    if i or word not in _PARTICLES or tokens[0].text.islower()
                }
    return found


def _with_case_of(model: str, word: str) -> str:
    return word.capitalize() if model[0].isupper() else word.lower()


def _is_species(genus: Token, epithet: Token, evidence: Evidence) -> bool:
    is_initial = len(genus.text) == 1 and genus.text.isalpha() and genus.before[-1:] != "."
    if (
        epithet.before not in ((". ", ".") if is_initial else (" ",))
        or not _is_plain(genus.text)
        or not _is_plain(epithet.text)
    ):
        return False
    genera, species = _taxa()
    word = epithet.lower
    if f"{genus.lower} {word}" in species and not (is_initial and is_ordinary(word) and epithet.text != word):
        # "Major" and "minor" follow many a word that is also a genus.
        return (
            not (is_ordinary(genus.lower) and is_ordinary(word))
            or genus.text.istitle()
            or genus.lower in ("homo", "mycobacterium")
        )
    if word in ("sp", "spp"):
        return True
    is_surname = word in _names() and evidence.alone(epithet) != word
    if not _LATIN_ENDING.fullmatch(word) or is_ordinary(word) or is_surname:
        return False
    if is_initial:
        return genus.text.isupper() and (evidence.alone(epithet) or epithet.text).islower()
    if genus.lower in genera:
        return not is_ordinary(genus.lower) or (evidence.alone(genus) or genus.text).istitle()
    is_name = _GENUS_ENDING.fullmatch(evidence.alone(genus) or genus.text) and not is_ordinary(genus.lower)
    return bool(is_name) and (evidence.alone(epithet) or epithet.text).islower() and not _TERM.fullmatch(word)
