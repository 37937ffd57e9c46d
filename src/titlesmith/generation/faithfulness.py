"""Whether a title says only what its source says. All text here is plain, as the generator reads and writes it."""

import re
from itertools import pairwise

from titlesmith.style.lexicon import FUNCTION_WORDS, is_ordinary
from titlesmith.words import stem, words

_TERM = re.compile(r"[A-Za-z0-9]+(?:(?<=\d)[.,]\d+[A-Za-z0-9]*)*")
_SMALL_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS, 2)}
_NEGATION = re.compile(r"\b(?:not|no|never|neither|nor|none|cannot|\w+n't|fail\w*|unable|lack\w*|absence|without)\b")
_NEGATIVE_RESULT = re.compile(
    r"\b(?:not(?! only| just| yet)|no|never|neither|cannot|\w+n't|fail(?:s|ed)? to|unable to)\b"
    r"(?:(?!\b(?:but|whereas|while|although|however|yet|instead|rather)\b)[^.,;:]){0,200}"
)
# Words with which a title claims an effect. "The effect of" claims none.
_CLAIM = re.compile(
    r"(?:accelerat|affect|alleviat|alter|ameliorat|attenuat|benefit|block|boost|caus|cur|cut|decreas|delay|eas|enhanc|"
    r"extend|help|impair|improv|increas|induc|influenc|inhibit|lessen|lower|outperform|predict|prevent|prolong|promot|"
    r"protect|rais|reduc|reliev|restor|revers|shorten|speed|suppress|treat)(?:e|s|es|ed|ing)?"
    r"|effective|efficacious|beneficial|superior|associated|linked|shorter|fewer|better|reduction|improvement"
)
_LEAST_SHARED = 0.25
_REPEATS_IN_IDIOM = frozenset({"to", "by", "on", "of", "in", "after", "versus", "vs"})


class Faithfulness:
    def __init__(self, source: str) -> None:
        terms = _TERM.findall(source)
        self._terms = {*terms, *(term.removesuffix("s") for term in terms)}
        self._lower = {term.lower() for term in self._terms}
        self._stems = {stem(term) for term in self._lower}
        self._pairs = set(pairwise(words(source)))
        text = source.lower()
        self._denies = bool(_NEGATION.search(text))
        self._denied = [_content(match[0]) for match in _NEGATIVE_RESULT.finditer(text)]
        self._asserted = _content(_NEGATIVE_RESULT.sub(" ", text))

    def fault(self, title: str) -> str | None:
        """Why the title must not be suggested, if there is a reason."""
        if term := self.invented(title):
            return f"'{term}' is not in the source"
        if len((about := _content(title)) & self._stems) <= _LEAST_SHARED * len(about):
            return "it is about something else"
        if self._doubles(title):
            return "it doubles a word"
        if self._reverses(title.lower()):
            return "it reverses a result"
        return None

    def invented(self, title: str) -> str | None:
        """The first number, acronym, name or non-word of the title that the source lacks."""
        terms = list(_TERM.finditer(title))
        title_cased = len(re.findall(r" [A-Z][a-z]{3}", title)) > len(re.findall(r" [a-z]{4}", title))
        for match in terms:
            term, lower = match[0], match[0].lower()
            opens = match.start() == 0 or title[: match.start()].endswith((": ", "? "))
            names_the_work = match.start() == 0 and title[match.end() :].startswith(":")
            if lower in _NUMBER_WORDS:
                known = lower in self._lower or any(t.rstrip("d") == _NUMBER_WORDS[lower] for t in self._lower)
            elif not term.isalpha() or term[1:] != lower[1:] or (term.isupper() and term != "A"):
                known = term in self._terms or (term.removesuffix("s") in self._terms and term[:-1].isupper())
            elif lower in self._lower or lower in FUNCTION_WORDS:
                known = True
            elif names_the_work or (term != lower and not opens and not title_cased):
                known = stem(lower) in self._stems and is_ordinary(lower)
            else:
                known = is_ordinary(lower) or any(lower.removesuffix(end) in self._lower for end in ("ed", "ing", "ly"))
            if not known:
                return term
        return None

    def _doubles(self, title: str) -> bool:
        found = words(title)
        said = [stem(word) for word in found]
        for index, (first, second) in enumerate(pairwise(found)):
            if stem(first) == stem(second) and first.isalpha() and not self._is_compound(first, second, title):
                return True
            if first[:7] == second[:7] and first != second and (first, second) not in self._pairs:
                return True  # topological topology
            again = said[index + 2 : index + 3] == [said[index]] and len(first) > 3 and second not in _REPEATS_IN_IDIOM
            if again and not {(first, second), (second, found[index + 2])} <= self._pairs:
                return True
        content_pairs = [pair for pair in pairwise(said) if not set(pair) & FUNCTION_WORDS and min(map(len, pair)) > 2]
        return len(content_pairs) > len(set(content_pairs))

    def _is_compound(self, first: str, second: str, title: str) -> bool:
        """A compound of the source, like electron-electron, doubles nothing."""
        return (first, second) in self._pairs and bool(re.search(rf"{first}[^a-z\s:]+{second}", title.lower()))

    def _reverses(self, title: str) -> bool:
        if not self._denies:
            return bool(_NEGATIVE_RESULT.search(title))
        if title.endswith("?"):
            return False
        title = re.sub(r"(^|: )not\b", r"\1", title)  # an opening "not" denies the subject, and leaves the verb's claim
        affirmed = re.sub(rf"{_NEGATION.pattern}(?:(?!\b(?:and|but)\b)[^:,;])*", " ", title)
        claims = [word for word in words(affirmed) if _CLAIM.fullmatch(word) and stem(word) not in self._asserted]
        claims += re.findall(r"\b(?:has|have|had) (?:\w+ ){0,2}(?:effects?|impact)\b", affirmed)
        return bool(claims) and any(denied & _content(affirmed) for denied in self._denied)


def _content(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}
