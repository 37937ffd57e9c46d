"""Finishing the generator's plain drafts, and keeping those that may be shown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from titlesmith.generation.faithfulness import Faithfulness
from titlesmith.notation import Spellings, to_plain, to_unicode
from titlesmith.options import Options
from titlesmith.paper import Candidate
from titlesmith.words import ARTICLES, FUNCTION_WORDS, stems

JOINTS = r"for|in|with|via|using|from|on|under|through|by|at|across|during"
"""Where a title can end early and still be whole. "Of" and "to" are not among them."""

_MENDING_COST = 0.2
_LEAST_WORDS_LEFT = 4
_NEVER_LAST = FUNCTION_WORDS - {"not", "it", "why", "how", "beyond"}


class Sieve:
    def __init__(self, typed: str, options: Options) -> None:
        """`typed` is the paper's text as its author typed it, TeX and all."""
        self.source = to_unicode(typed)
        self.kept: dict[tuple[str, ...], Candidate] = {}
        self.rejected = Counter[str]()
        self._typed, self._options = typed, options
        self._spellings = Spellings(self.source)
        self._faithfulness = Faithfulness(to_plain(self.source))
        self._sound: list[Candidate] = []

    def add(self, drafts: list[Candidate]) -> list[Candidate]:
        """Takes drafts likeliest first. Gives back every draft in Unicode, kept or not."""
        for draft in drafts:
            if not (fault := self._fault(draft.title)):
                self._keep(draft)
                continue
            self.rejected[fault] += 1
            # The fault is often in one part only, such as an invented name before the colon.
            mended = (title for title in _mendings(draft.title) if len(title.split()) >= _LEAST_WORDS_LEFT)
            if title := next((title for title in mended if not self._fault(title)), None):
                self._keep(Candidate(title, draft.likelihood - _MENDING_COST, draft.advised))
        return [Candidate(self._spellings.restore(draft.title), draft.likelihood) for draft in drafts]

    def add_shortenings(self) -> None:
        for draft in list(self._sound):
            for title in shortenings(draft.title):
                if not self._fault(title):
                    self._keep(Candidate(title, draft.likelihood - _MENDING_COST))

    def likeliest(self) -> list[str]:
        """The faithful drafts, whether or not they meet the constraints."""
        return [draft.title for draft in sorted(self._sound, key=lambda draft: -draft.likelihood)]

    def _fault(self, title: str) -> str | None:
        unclosed = title.count("(") + title.count("[") != title.count(")") + title.count("]")
        if unclosed or title.rpartition(" ")[2] in _NEVER_LAST:
            return "to be a whole phrase"
        return "to be faithful to the text" if self._faithfulness.fault(title) else None

    def _keep(self, draft: Candidate) -> None:
        self._sound.append(draft)
        title = self._options.present(self._spellings.restore(draft.title), self.source, self._typed)
        if breach := self._options.constraints.breach(title):
            self.rejected[breach] += 1
        else:
            wording = tuple(sorted(word for word in stems(draft.title) if word not in ARTICLES))
            self.kept.setdefault(wording, Candidate(title, draft.likelihood, draft.advised))


def shortenings(title: str) -> Iterator[str]:
    """The title without its last phrases, longest first, and then as each side of its colon."""
    if "?" in title:
        return
    for joint in reversed(list(re.finditer(rf"(?<!ed) (?:{JOINTS}) ", title))):
        start = title[: joint.start()].rstrip(",")
        if len(start.rpartition(": ")[2].split()) > 2:
            yield start
    if ": " in title:
        yield from (side for side in title.split(": ", 1) if len(side.split()) > 1)


def _mendings(title: str) -> Iterable[str]:
    once = re.sub(r"\b([A-Za-z]+) \1\b", r"\1", title, flags=re.I)
    return [once, *sorted(shortenings(once), key=len, reverse=True)]
