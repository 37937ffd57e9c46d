"""The searches that lead a generator to titles that differ, and that meet an author's constraints."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from titlesmith.constraints import Constraints, inflections
from titlesmith.forms import FORM_TOKENS, FORMS, LONG_WORDS, SHORT_WORDS
from titlesmith.generation.decoding import Decoding
from titlesmith.generation.engine import Search
from titlesmith.generation.prompt import Prompter
from titlesmith.generation.sieve import JOINTS
from titlesmith.notation import to_plain

_OPENINGS = 8
_BEAMS = 12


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
            return self._after(self._forms[0], openings=count)
        # CTranslate2 fails on a banned token that is not in the shortlist.
        shortlist = not self._plain.banned
        return replace(self._plain, openings=count, beams=self._decoding.beams, no_repeat=4, shortlist=shortlist)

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
            yield self._after(self._forms[0], beams=_BEAMS, length_penalty=0.0)
        yield self._after(self._forms[0], openings=3 * _OPENINGS)

    def _towards_required(self, best: Callable[[], Sequence[str]]) -> Iterator[Search]:
        """CTranslate2 cannot be made to include a term, but it can be made to go on from one."""
        terms = [to_plain(term) for term in self._constraints.require]
        for title in best()[:2]:
            start = re.sub(rf"^(\S+ \S+.*) (?:{JOINTS}) .*", r"\1", title)
            if missing := [term for term in terms if term.lower() not in start.lower()]:
                yield self._after(self._forms[0], f"{start} with {' and '.join(missing)}", openings=3)
        yield self._after(self._forms[0], terms[0], beams=_BEAMS // 2)
        yield self._after(self._forms[0], " and ".join(terms), openings=_OPENINGS)

    def _after(self, form: str, start: str = "", **search: float) -> Search:
        prefix = self._prompter.begin + self._prompter.ids(f"{form}: {start}".strip() if form else start)
        room = max(self._plain.max_tokens, len(prefix) + 16)
        return replace(self._plain, prefix=tuple(prefix), max_tokens=room, no_repeat=4, **search)  # type: ignore[arg-type]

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
