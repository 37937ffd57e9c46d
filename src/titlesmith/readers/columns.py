"""Which column of a table, or key of a JSON object, holds what."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from titlesmith.errors import TitlesmithError
from titlesmith.readers.abstract import one_line
from titlesmith.readers.record import Record, arxiv_codes

ROLES = ("id", "title", "abstract", "domain")
_MAX_NAME_CHARS = 200
_MAX_NAME_WORDS = 6
# Ranks below this belong to names that leave no doubt.
LOOSE = 100


@dataclass(frozen=True)
class Wanted:
    """The field that a record is useless without, and the columns that the user named."""

    need: str = "abstract"
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise TitlesmithError(f'A column can be given for id, title, abstract or domain, not for "{role}".')

    @property
    def roles(self) -> tuple[str, ...]:
        return ROLES if self.need in ROLES else ("id", self.need)

    def best(self, role: str, names: Sequence[str]) -> tuple[list[str], int]:
        """The names that fit a role equally well, and their rank; lower is surer."""
        if (given := self.columns.get(role)) is not None:
            return [given] if given in names else [name for name in names if _key(name) == _key(given)], 0
        taken = {_key(name) for name in self.columns.values()}
        ranks = {name: rank for name in names if (rank := _rank(role, name)) is not None and _key(name) not in taken}
        top = min(ranks.values(), default=LOOSE)
        return [name for name, rank in ranks.items() if rank == top], top


@dataclass(frozen=True)
class Layout:
    """The column for each role that one set of names has."""

    columns: Mapping[str, str]
    codes_only: bool = False
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, names: Sequence[str], wanted: Wanted) -> "Layout":
        columns, warnings = {}, []
        for role in wanted.roles:
            found, _ = wanted.best(role, names)
            if len(found) > 1 and role == wanted.need:
                raise TitlesmithError(
                    f"More than one column could hold the {role}: {listed(found)}. "
                    f'Choose one, as in --column "{role}={found[0]}".'
                )
            if len(found) > 1 and role == "title":
                warnings.append(f'The title was taken from "{found[0]}". --column "title={found[1]}" takes the other.')
            if found:
                columns[role] = found[0]
        codes_only = "domain" in columns and wanted.best("domain", names)[1] >= LOOSE
        return cls(columns, codes_only, tuple(warnings))

    def record(self, cells: Mapping[str, Any]) -> Record:
        values = {role: cells[name] for role, name in self.columns.items()}
        if self.codes_only:
            values["domain"] = arxiv_codes(str(values["domain"]))
        return Record(**values, cells=cells, warnings=self.warnings)


def missing_column(role: str, names: Sequence[str], wanted: Wanted) -> TitlesmithError:
    if role in wanted.columns:
        return TitlesmithError(f'There is no column "{wanted.columns[role]}". The columns are {listed(names)}.')
    if role == "abstract" and {"PMID", "Citation"} <= set(names):
        return TitlesmithError(
            "PubMed's CSV export has no abstracts. In PubMed, choose Save and the format PubMed, and give that file."
        )
    if role not in ROLES:
        return TitlesmithError(f'No column is named "{role}". The columns are {listed(names)}. Rename the right one.')
    return TitlesmithError(
        f"Found no {role} column among {listed(names)}. "
        f"Name it with --column {role}=NAME, or export the records again with their {role}s."
    )


def distinct(names: Iterable[str]) -> list[str]:
    """Names under which no cell is lost: a second "Note" is "Note (2)", and an empty third is "column 3"."""
    names = list(names)
    taken, copies, result = set(names), dict[str, int](), []
    for number, typed in enumerate(names, 1):
        name = stem = typed if typed.strip() else f"column {number}"
        if stem in copies or (stem != typed and stem in taken):
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
        copies.setdefault(stem, 1)
        taken.add(name)
        result.append(name)
    return result


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(f'"{one_line(name)[:40]}"' for name in names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_MAX_NAME_CHARS])
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", bare.casefold())


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return "".join(_words(name)) or name


def _rank(role: str, name: str) -> int | None:
    if len(name) > _MAX_NAME_CHARS:
        return None
    known = _known()[role]
    # The copy that `distinct` renamed is as good a candidate as the first.
    key = _key(re.sub(r" \(\d\)$", "", name))
    if key in known["names"]:
        return known["names"].index(key)
    if any(word in key for word in known["words"]):
        words = _words(name)
        if len(words) <= _MAX_NAME_WORDS and set(words) & set(known["words"]) and not set(words) & set(known["decoys"]):
            return LOOSE
    return LOOSE + 1 if key in known["fallbacks"] else None


@cache
def _known() -> dict[str, dict[str, list[str]]]:
    roles = tomllib.loads(Path(__file__).with_name("columns.toml").read_text(encoding="utf-8"))
    kinds = ("names", "words", "decoys", "fallbacks")
    return {role: {kind: [_key(name) for name in roles[role].get(kind, [])] for kind in kinds} for role in roles}
