"""The searches that lead a generator to titles that differ, and that meet an author's constraints."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from titlesmith.constraints import Constraints, inflections
from titlesmith.forms import FORM_TOKENS, FORMS, LONG_WORDS, SHORT_WORDS
from titlesmith.generation.decoding import Decoding
from titlesmith.generation.guide import Guide, Worth
from titlesmith.generation.prompt import Prompter
from titlesmith.generation.search import Search
from titlesmith.generation.sieve import JOINTS
from titlesmith.notation import to_plain
from titlesmith.words import words

WordChances = Mapping[str, Sequence[float]]
"""For each word, the probability that the real title has it once, twice and so on."""

_OPENINGS = (1,) * 8
_BEAMS = 12
_ADVISED_BEAMS = 4
_LEAST_TOKENS = 4
# A word raises the ROUGE-1 to expect if its chance is more than half that ROUGE-1.
_BREAK_EVEN = 0.22
# The log-probability that a certain word is worth. At twice this, titles begin to read as lists of keywords.
_ADVICE_WEIGHT = 7.0


class Steering:
    def __init__(self, prompter: Prompter, decoding: Decoding, constraints: Constraints) -> None:
        self._prompter = prompter
        self._decoding = decoding
        self._constraints = constraints
        self._forms = self._promising_forms() if prompter.format.forms else [""]
        self._plain = Search(tuple(prompter.begin), max_tokens=prompter.format.max_title_tokens, banned=self._banned())

    def first(self) -> Search:
        """The search that every paper gets."""
        count = self._decoding.candidates
        if self._decoding.strategy == "samples":
            return replace(self._plain, samples=count, top_k=self._decoding.top_k)
        if self._decoding.strategy == "beams":
            return replace(self._plain, beams=count)
        if self._constraints.form:
            return self._after(self._forms[0], openings=(1,) * count)
        return self._after("", openings=(self._decoding.beams,) * (count - count // 2) + (1,) * (count // 2))

    def advised(self, chances: WordChances, name: str | None) -> Search:
        """For a title that joins the words which the ranker expects, and still reads well. `name` is the work's own."""
        constraints = self._constraints
        form = "medium" if "medium" in self._forms and constraints.word_budget() >= LONG_WORDS else self._forms[0]
        start = ""
        if name and constraints == Constraints() and self._prompter.format.forms:
            form, start = "name", f"{name}:"
        required = {word: [1.0] for term in constraints.require for word in words(term)}
        used = {word: chances.get(word, ())[1:] for word in words(start)}
        worths = tuple(
            Worth(word, tuple(round(_ADVICE_WEIGHT * (chance - _BREAK_EVEN), 2) for chance in uses))
            for word, uses in sorted({**chances, **required, **used}.items())
        )
        return self._after(form, start, beams=_ADVISED_BEAMS, guide=Guide(worths, -_ADVICE_WEIGHT * _BREAK_EVEN))

    def further(self, best: Callable[[], Sequence[str]]) -> Iterator[Search]:
        """More searches, the most promising first, for while there are too few titles. `best` gives those so far."""
        constraints = self._constraints
        if self._decoding.strategy != "forms" and constraints == Constraints():
            return  # a paper's method stays as it was published
        if constraints.require:
            yield from self._towards_required(best)
        if constraints.form == "long":  # a short abstract tempts the model to stop early
            yield self._after(self._forms[0], openings=_OPENINGS, min_tokens=min(24, self._plain.max_tokens))
        for form in self._forms[:4]:
            if constraints.form and form == self._forms[0]:
                yield self._after(form, beams=_BEAMS)
            else:
                yield self._after(form, openings=_OPENINGS)
        if constraints.word_budget() < LONG_WORDS:
            yield self._after(self._forms[0], beams=_BEAMS, guide=Guide((), otherwise=-1.0))
        yield self._after(self._forms[0], openings=3 * _OPENINGS)

    def _towards_required(self, best: Callable[[], Sequence[str]]) -> Iterator[Search]:
        """A generator can be made to go on from any term, even one that it would never choose."""
        terms = [to_plain(term) for term in self._constraints.require]
        for title in best()[:2]:
            start = re.sub(rf"^(\S+ \S+.*) (?:{JOINTS}) .*", r"\1", title)
            if missing := [term for term in terms if term.lower() not in start.lower()]:
                yield self._after(self._forms[0], f"{start} with {' and '.join(missing)}", openings=(1, 1, 1))
        yield self._after(self._forms[0], terms[0], beams=_BEAMS // 2)
        yield self._after(self._forms[0], " and ".join(terms), openings=_OPENINGS)

    def _after(self, form: str, start: str = "", **search: Any) -> Search:
        prefix = self._prompter.begin + self._prompter.ids(f"{form}: {start}".strip() if form else start)
        room = max(self._plain.max_tokens, len(prefix) + 16)
        search.setdefault("min_tokens", len(self._prompter.begin) + 2 + _LEAST_TOKENS)  # after the form and its colon
        return replace(self._plain, prefix=tuple(prefix), max_tokens=room, no_repeat=4, **search)

    def _promising_forms(self) -> list[str]:
        if self._constraints.form:
            return list(FORMS[self._constraints.form])
        budget = self._constraints.word_budget()
        if budget < SHORT_WORDS + 1:
            return ["short"]
        return ["short", "medium"] if budget < LONG_WORDS + 2 else ["long", "topic", "medium", "short"]

    def _banned(self) -> tuple[tuple[int, ...], ...]:
        """The token sequences of avoided terms. A form token is also a word, and has to stay."""
        spellings = {
            spelling
            for term in self._constraints.avoid
            for form in inflections(to_plain(term) or " ")
            for spelling in (form, form.lower(), form.capitalize(), form.title())
            if spelling not in FORM_TOKENS
        }
        return tuple(sorted({tuple(ids) for spelling in spellings if (ids := self._prompter.ids(spelling.strip()))}))
