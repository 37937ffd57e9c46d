"""What a row of output holds: the input's own columns, then our findings."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from titlesmith.paper import Paper

Finding = dict[str, Any]
"""What `suggest --json` or `check --json` prints for one record."""
Row = tuple[Paper, Finding]


def own_cells(paper: Paper) -> Mapping[str, Any]:
    """A table row's cells, or what was read where the record was no table row."""
    return paper.columns or {
        "id": paper.id,
        "title": paper.title,
        "abstract": paper.abstract,
        "domain": " ".join(paper.domain),
    }


def json_object(paper: Paper, finding: Finding) -> dict[str, Any]:
    """Scripts rely on the finding's keys, so an input column of the same name and another value is renamed."""
    taken = {*paper.columns, *finding}
    kept = {}
    for name, value in paper.columns.items():
        if name in finding and finding[name] != value:
            name = _free_name(name, "input_", taken)
            taken.add(name)
        kept[name] = value
    return kept | finding


@dataclass(frozen=True)
class Layout:
    """The columns of a CSV or Excel table."""

    kept: list[str]
    added: list[str]
    added_cells: Callable[[Finding], Mapping[str, Any]]

    @cached_property
    def header(self) -> list[str]:
        taken = {str(name).strip().lower() for name in self.kept}
        return [*self.kept, *(_free_name(name, "titlesmith_", taken) for name in self.added)]

    def cells(self, paper: Paper, finding: Finding) -> list[Any]:
        own, added = own_cells(paper), self.added_cells(finding)
        return [*map(own.get, self.kept), *map(added.get, self.added)]


def suggestion_layout(kept: Iterable[str], n: int) -> Layout:
    ranked = [f"{name}_{rank}" for rank in range(1, n + 1) for name in ("suggested_title", "score", "violations")]
    return Layout(list(kept), [*ranked, "current_score", "current_violations", "warnings", "error"], _suggestion_cells)


def check_layout(kept: Iterable[str]) -> Layout:
    return Layout(list(kept), ["linguistic_score", "violations", "error"], _check_cells)


def _suggestion_cells(result: Finding) -> dict[str, Any]:
    cells = {"warnings": " ".join(result["warnings"]), "error": result["error"]}
    for rank, suggestion in enumerate(result["suggestions"], 1):
        cells[f"suggested_title_{rank}"] = suggestion["title"]
        cells[f"score_{rank}"] = round(suggestion["score"], 3)
        cells[f"violations_{rank}"] = _violations(suggestion)
    if current := result["current"]:
        cells |= {"current_score": round(current["score"], 3), "current_violations": _violations(current)}
    return cells


def _check_cells(check: Finding) -> dict[str, Any]:
    if check["error"]:
        return {"error": check["error"]}
    return {"linguistic_score": round(check["linguistic_score"], 3), "violations": _violations(check)}


def _violations(check: Finding) -> str:
    def described(rule: str, text: str, advice: str) -> str:
        return f"{rule}: {advice}" if text == check["title"] else f'{rule} "{text}": {advice}'

    return " | ".join(described(found["rule"], found["text"], found["advice"]) for found in check["violations"])


def _free_name(name: str, prefix: str, taken: Container[str]) -> str:
    while name in taken:
        name = prefix + name
    return name
