"""Judgements as a table, with a row for each: read as people save it, and written for spreadsheets."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from titlesmith.batch.formats import format_of
from titlesmith.batch.rows import Layout
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers import delimited, excel
from titlesmith.readers.abstract import one_line
from titlesmith.readers.columns import Wanted
from titlesmith.readers.formats import is_binary
from titlesmith.readers.papers import named_in_errors
from titlesmith.readers.record import as_text
from titlesmith.readers.source import opened
from titlesmith.study.protocols import (
    CHOICES,
    FACTORS,
    GENERATED,
    METHODS,
    ORIGINAL,
    ROLES,
    SCALE,
    Item,
    Judgements,
    Profile,
    Protocol,
    Ranking,
    Rating,
)

MAX_ROWS = 200_000
MAX_SYSTEMS = 20
_REQUIRED = {
    Protocol.BEST_SECOND_WORST: ("item", "rater", *CHOICES),
    Protocol.SEVEN_POINT: ("item", "rater", "system", *FACTORS),
}
_PROFILE = ("background", "field")
_COLUMNS = {name.replace("_", ""): name for names in (*_REQUIRED.values(), ROLES, _PROFILE) for name in names} | {
    "secondbest": "second",
    "adequacy": "semantic_adequacy",
    "overall": "overall_quality",
}
_ORIGINALS = {ORIGINAL, "human", "author", "authors", "reference"}
_BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "-", "–"}
# The readers find the header and the separator by the columns that are wanted, whatever role those are given.
_HEADER = Wanted("id", {"id": "item", "title": "rater"})

Row = dict[str, str]


def read_judgements(path: Path, raters: Iterable[str] = ()) -> Judgements:
    """A name that differs only in case from one of `raters`, or from one further up, is that rater."""
    with named_in_errors(path):
        rows = list(_rows(path))
        if not rows:
            raise TitlesmithError("There are no judgements under the header.")
        return _Sheet(_protocol_of(rows[0]), raters).read(rows)


def _rows(path: Path) -> Iterator[Row]:
    with opened(path) as source:
        for number, record in enumerate((excel if is_binary(source) else delimited).read(source, _HEADER), 1):
            if record.error:
                raise TitlesmithError(f"Row {number} under the header: {record.error}")
            if number > MAX_ROWS:
                raise TitlesmithError(f"The table has more than the limit of {MAX_ROWS:,} rows.")
            row: Row = {}
            for name, cell in (record.cells or {}).items():
                if column := _COLUMNS.get(re.sub(r"[\W\d_]", "", name.casefold())):
                    if column in row:
                        raise TitlesmithError(f"More than one column is named '{column}'. Rename all but one.")
                    # The apostrophe is how a spreadsheet, and our own export, keeps text from being a formula.
                    row[column] = re.sub(r"^'(?=[=+\-@＝＋－＠\d])", "", one_line(as_text(cell)))
            yield row


def _protocol_of(row: Row) -> Protocol:
    protocol = max(_REQUIRED, key=lambda protocol: len(row.keys() & _REQUIRED[protocol]))
    if missing := [name for name in _REQUIRED[protocol] if name not in row]:
        layouts = " or ".join(",".join(names) for names in _REQUIRED.values())
        raise TitlesmithError(f"There is no column '{missing[0]}'. Judgements have the columns {layouts}.")
    return protocol


class _Sheet:
    def __init__(self, protocol: Protocol, raters: Iterable[str]) -> None:
        self.found = Judgements(protocol)
        self.raters = {rater.casefold(): rater for rater in raters}
        self.systems = dict.fromkeys(_ORIGINALS, ORIGINAL)

    def read(self, rows: Sequence[Row]) -> Judgements:
        found, answers, incomplete, repeats = self.found, dict[tuple[str, ...], Ranking | Rating](), [], 0
        # One filled cell is a note under the table, or an item that waits for its rater.
        numbered = [(number, row) for number, row in enumerate(rows, 1) if sum(map(bool, row.values())) > 1]
        if notes := len(rows) - len(numbered):
            found.left_out.append(f"Rows that hold no judgement are left out: {notes}.")
        for number, row in numbered:
            self._name(row, number)
            answer = self._ranking(row) if found.protocol == Protocol.BEST_SECOND_WORST else self._rating(row)
            if answer is None:
                incomplete.append(f"{row['rater']} on item {row['item']}")
                continue
            repeats += answer.key in answers
            if answers.setdefault(answer.key, answer) != answer:
                raise _fault(row, "two rows give different answers. Delete one.")

        found.items, found.raters = (
            list(dict.fromkeys(row[name] for _, row in numbered)) for name in ("item", "rater")
        )
        found.rankings = [answer for answer in answers.values() if isinstance(answer, Ranking)]
        found.ratings = [answer for answer in answers.values() if isinstance(answer, Rating)]
        if incomplete:
            examples = "; ".join(incomplete[:10]) + ("; …" if incomplete[10:] else "")
            found.left_out.append(f"Rows with an answer missing are left out: {len(incomplete)} ({examples}).")
        if repeats:
            found.left_out.append(f"Rows that repeat another are left out: {repeats}.")
        return found

    def _name(self, row: Row, number: int) -> None:
        """Give the row's item and rater the spelling that they have in other rows."""
        item = re.sub(r"^(\d+)[.,]0$", r"\1", unicodedata.normalize("NFKC", row["item"]))
        row["item"] = "" if item.casefold() in _BLANKS or re.fullmatch(r"#[A-Z/0]+[!?]", item) else item
        row["rater"] = self.raters.setdefault(row["rater"].casefold(), row["rater"])
        for name in ("item", "rater", "system"):
            if name in _REQUIRED[self.found.protocol] and not row[name]:
                raise TitlesmithError(f"Row {number} under the header has no {name}.")

    def _ranking(self, row: Row) -> Ranking | None:
        roles = self.found.roles.setdefault(row["item"], {})
        for role, number in _numbers(row, ROLES).items():
            if roles.setdefault(role, number) != number:
                raise _fault(row, f"{role} is {number} here, and {roles[role]} in another row of this item.")
        choices = _numbers(row, CHOICES)
        if len(set(choices.values())) < len(choices):
            raise _fault(row, "best, second and worst must be three different titles.")
        return Ranking(row["item"], row["rater"], *choices.values()) if len(choices) == len(CHOICES) else None

    def _rating(self, row: Row) -> Rating | None:
        name = row["system"].casefold()
        system = self.systems.setdefault(name, name if name == GENERATED else row["system"])
        if len(self.systems) > len(_ORIGINALS) + MAX_SYSTEMS:
            raise TitlesmithError(f"The column 'system' names more than the limit of {MAX_SYSTEMS} systems.")
        if any(profile := [row.get(name, "") for name in _PROFILE]):
            self.found.profiles[row["rater"]] = Profile(*profile)
        marks = _numbers(row, FACTORS)
        for factor, mark in marks.items():
            if mark not in SCALE:
                raise _fault(row, f"{factor} is {mark}, and marks go from 1 to 7.")
        return Rating(row["item"], row["rater"], system, tuple(marks.values())) if len(marks) == len(FACTORS) else None


def _numbers(row: Row, columns: Sequence[str]) -> dict[str, int]:
    """Those of the columns that are filled in."""
    numbers = {}
    for column in columns:
        # pandas writes 3.0 in a column that has an empty cell.
        if whole := re.fullmatch(r"(\d{1,9})(?:[.,]0*)?", text := row.get(column, "")):
            numbers[column] = int(whole[1])
        elif text.casefold() not in _BLANKS:
            raise _fault(row, f"{column} is '{text[:40]}', and must be a whole number.")
    return numbers


def _fault(row: Row, problem: str) -> TitlesmithError:
    return TitlesmithError(f"Item {row['item']}, rater {row['rater']}: {problem}")


def write_judgements(path: Path, judgements: Judgements) -> int:
    """Write the table that `read_judgements` reads, and return its number of rows."""
    rows: list[Sequence[Any]] = []
    for ranking in judgements.rankings:
        rows.append([*ranking.key, *ranking.values, *map(judgements.roles[ranking.item].get, ROLES)])
    for rating in judgements.ratings:
        profile = judgements.profiles.get(rating.rater, Profile("", ""))
        rows.append([*rating.key, *rating.values, profile.background, profile.field])
    optional = ROLES if judgements.protocol == Protocol.BEST_SECOND_WORST else _PROFILE
    return _write(path, [*_REQUIRED[judgements.protocol], *optional], rows)


def write_titles(path: Path, items: Mapping[str, Item]) -> int:
    """Write the key to a study's title numbers, and return its number of rows."""
    rows = [
        [name, number, title, item.system_of(number), _chosen_by(item, number), item.paper, item.abstract]
        for name, item in items.items()
        for number, title in enumerate(item.titles, 1)
    ]
    return _write(path, ["item", "number", "title", "system", "chosen_by", "paper", "abstract"], rows)


def _chosen_by(item: Item, number: int) -> str:
    return " ".join(method for method in METHODS if item.roles.get(method) == number)


def _write(path: Path, header: list[str], rows: Sequence[Sequence[Any]]) -> int:
    records = (Paper("", columns=dict(zip(header, row, strict=True))) for row in rows)
    format_of(path).write(path, Layout(header, [], lambda _: {}), ((record, {}) for record in records))
    return len(rows)
