"""The tokens that a generator reads and writes. Training and inference both build them here."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from titlesmith.forms import form_token
from titlesmith.models.folder import TextFormat
from titlesmith.notation import to_plain, to_unicode

MAX_TAGS = 6
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")


@dataclass(frozen=True)
class Source:
    """A model's input, and the plain text that did not fit in it."""

    ids: list[int]
    unread: str


class Prompter:
    def __init__(self, tokenizer: Tokenizer, text_format: TextFormat) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "</s>" in an abstract is text
        self.tokenizer = tokenizer
        self.format = text_format
        empty = tokenizer.encode("").ids
        self.begin, self._end = empty[:-1], empty[-1:]

    def source(self, parts: Sequence[str], domain: Sequence[str] = ()) -> Source:
        """Tag the parts of a paper and fit them in the window. Short parts stay whole, and long ones share the rest."""
        tags = domain[:MAX_TAGS] if self.format.tag != "none" else ()
        if self.format.tag == "start":
            head, tail = f"{self.format.prefix} {' '.join(f'@{tag}' for tag in tags)}".strip() + ":", ""
        else:
            head = f"{self.format.prefix}:" if self.format.prefix else ""
            tail = f"@domain: {' '.join(tags)}" if tags else ""
        before, after = self.begin + self.ids(head), self.ids(tail) + self._end

        texts = [" " + to_plain(to_unicode(part)) for part in parts]
        encoded = [self.tokenizer.encode(text, add_special_tokens=False) for text in texts]
        shares = _share(self.format.max_input_tokens - len(before) - len(after), [len(part) for part in encoded])
        body, unread = [], []
        for text, part, share in zip(texts, encoded, shares, strict=True):
            body += part.ids[:share]
            if share < len(part):
                unread.append(text[part.offsets[share][0] :].strip())
        return Source(before + body + after, " ".join(unread))

    def target(self, title: str, abstract: str) -> list[int]:
        """What the model should write for a paper."""
        title = to_plain(to_unicode(title))
        if self.format.forms:
            title = f"{form_token(title)}: {_cased_as_in(to_plain(to_unicode(abstract)), title)}"
        return (self.begin + self.ids(title))[: self.format.max_title_tokens - 1] + self._end

    def title(self, ids: Sequence[int]) -> tuple[str, str]:
        """The form token and the plain title in a model's output."""
        text = " ".join(self.tokenizer.decode(list(ids)).split())
        if not self.format.forms:
            return "", text
        form, _, title = text.partition(" ")
        return form.rstrip(":"), title.lstrip(": ")

    def ids(self, text: str) -> list[int]:
        """The tokens of plain words as they stand after a space."""
        return list(self.tokenizer.encode(f" {text}", add_special_tokens=False).ids) if text else []


def _share(room: int, needs: list[int]) -> list[int]:
    shares = [0] * len(needs)
    for served, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        shares[index] = max(0, min(needs[index], room // (len(needs) - served)))
        room -= shares[index]
    return shares


def _cased_as_in(abstract: str, title: str) -> str:
    """Undo the author's title case, so that the model copies the abstract's own tokens and no beam goes on casing."""
    opening = {match.end() for match in re.finditer(r"^|[.?!] ", abstract)}
    inside = Counter(match[0] for match in _WORD.finditer(abstract) if match.start() not in opening)
    title_cased = len(re.findall(r" [A-Z][a-z]{3}", title)) >= len(re.findall(r" [a-z]{4}", title))

    def recase(match: re.Match[str]) -> str:
        word, lower = match[0], match[0].lower()
        first = match.start() == 0 or title[: match.start()].endswith((": ", "? "))
        if word == "A" and first:
            return lower
        if len(word) == 1 or word[1:] != lower[1:]:
            return word
        if inside[word] > inside[lower] or inside[f"{word}s"] > inside[f"{lower}s"] + inside[lower]:
            return word
        names_the_work = match.start() == 0 and title[match.end() :].startswith(":")
        return lower if inside[lower] or ((first or title_cased) and not names_the_work) else word

    return _WORD.sub(recase, title)
