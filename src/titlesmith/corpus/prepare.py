"""From a raw corpus to clean training, validation and test files."""

import json
import math
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import accumulate, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from titlesmith.corpus.cleaning import OPENING_LETTERS, fingerprint, letters, plain_id, reason_to_drop
from titlesmith.corpus.full_text import full_texts
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers import read

FORMAT_VERSION = 1
SIDES = ("train", "validation", "test")
SUMMARY, DROPPED = "summary.json", "dropped.jsonl"
OUTPUTS = (*(f"{side}.jsonl" for side in SIDES), DROPPED, SUMMARY)

# Papers wait in SQLite, which finds the copies and shuffles millions of them in a few megabytes of memory.
_SCHEMA = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000;
    CREATE TABLE papers (id INTEGER UNIQUE, abstract INTEGER UNIQUE, opening INTEGER UNIQUE, place INTEGER, line TEXT);
    CREATE TABLE texts (id INTEGER UNIQUE, text TEXT);
"""


@dataclass(frozen=True)
class Summary:
    """`read` is the sum of `kept`, by side, and `dropped`, by reason."""

    source: str
    seed: int
    split: dict[str, float]
    read: int
    kept: dict[str, int]
    dropped: dict[str, int]


def parse_split(text: str) -> dict[str, float]:
    """Each side's share of "70:15:15" (train, validation, test) or "90:10" (train, test)."""
    try:
        parts = [float(part) for part in re.split("[:/]", text.replace("%", ""))]
    except ValueError:
        parts = []
    if len(parts) not in (2, 3) or not math.isfinite(sum(parts)) or min(parts) < 0 or not sum(parts):
        raise TitlesmithError(f'"{text}" is not a split. Write TRAIN:VALIDATION:TEST or TRAIN:TEST, such as 70:15:15.')
    sides = SIDES if len(parts) == 3 else ("train", "test")
    return {side: part / sum(parts) for side, part in zip(sides, parts, strict=True) if part}


def prepare(
    source: str | Path,
    folder: Path,
    split: str = "70:15:15",
    seed: int = 42,
    *,
    columns: Mapping[str, str] | None = None,
    full_text: Path | None = None,
    limit: int | None = None,
    overwrite: bool = False,
    watch: Callable[[Iterable[Paper]], Iterable[Paper]] = iter,
) -> Summary:
    """Clean, de-duplicate and split the first `limit` records into `folder`. `watch` can show progress."""
    shares = parse_split(split)
    _check_folder(folder, [Path(source), *([full_text] if full_text else [])], overwrite)
    papers = watch(islice(read(source, columns), limit))
    folder.mkdir(parents=True, exist_ok=True)
    # Beside the results, so that they move into place whole and a run that fails leaves the old ones.
    with TemporaryDirectory(prefix=".preparing-", dir=folder) as name:
        drafts = Path(name)
        try:
            with closing(sqlite3.connect(drafts / "papers.sqlite")) as store:
                store.executescript(_SCHEMA)
                if full_text:
                    texts = ((fingerprint(plain_id(id)), text) for id, text in full_texts(full_text))
                    store.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", texts)
                total, dropped = _collect(papers, store, seed, drafts / DROPPED, joined=bool(full_text))
                if total == dropped.total():
                    causes = ", ".join(f"{count:,} {reason}" for reason, count in dropped.most_common())
                    raise TitlesmithError(f"No paper of {source} is left to split. Dropped: {causes}.")
                kept = _write_sides(store, _sizes(total - dropped.total(), shares), drafts)
        except sqlite3.OperationalError as error:
            raise TitlesmithError(f"Cannot work in {folder}: {error}. It needs room for twice the corpus.") from error
        summary = Summary(Path(source).name, seed, shares, total, kept, dict(dropped.most_common()))
        stored = json.dumps({"format_version": FORMAT_VERSION, **asdict(summary)}, indent=2)
        (drafts / SUMMARY).write_text(f"{stored}\n", encoding="utf-8")
        # All old sides go first: one left from another split would share papers with the new ones.
        for output in OUTPUTS:
            (folder / output).unlink(missing_ok=True)
        for output in OUTPUTS:
            if (drafts / output).exists():
                (drafts / output).replace(folder / output)
    return summary


def _check_folder(folder: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise TitlesmithError(f"{folder} is a file. Name a folder for the results.")
    existing = [folder / output for output in OUTPUTS if (folder / output).exists()]
    for path in inputs:
        if path.exists() and any(map(path.samefile, existing)):
            raise TitlesmithError(f"The results would replace {path}, which is an input. Name another folder.")
    if existing and not overwrite:
        raise TitlesmithError(f"{existing[0]} exists. Name another folder, or replace it with --overwrite.")


def _collect(
    papers: Iterable[Paper], store: sqlite3.Connection, seed: int, log: Path, joined: bool
) -> tuple[int, Counter[str]]:
    total, dropped = 0, Counter[str]()
    with log.open("w", encoding="utf-8", newline="\n") as lines:
        for total, paper in enumerate(papers, 1):
            if reason := reason_to_drop(paper) or _keep(paper, store, seed, joined):
                dropped[reason] += 1
                print(json.dumps({"record": total, "id": paper.id, "reason": reason, "error": paper.error}), file=lines)
    return total, dropped


def _keep(paper: Paper, store: sqlite3.Connection, seed: int, joined: bool) -> str | None:
    """Store the paper, or say why not."""
    id, title, abstract = fingerprint(plain_id(paper.id)), letters(paper.title or ""), letters(paper.abstract or "")
    fields = {"id": paper.id, "title": paper.title, "abstract": paper.abstract, "categories": " ".join(paper.domain)}
    if joined:
        if not (found := store.execute("SELECT text FROM texts WHERE id = ?", (id,)).fetchone()):
            return "no full text"
        fields["full_text"] = found[0]
    marks = (id, fingerprint(abstract), fingerprint(title, abstract[:OPENING_LETTERS]))
    # The title gives the place, so that a rewritten paper cannot land on another side than its first version.
    row = (*marks, fingerprint(str(seed), title), json.dumps(fields, ensure_ascii=False))
    return None if store.execute("INSERT OR IGNORE INTO papers VALUES (?, ?, ?, ?, ?)", row).rowcount else "duplicate"


def _sizes(total: int, shares: Mapping[str, float]) -> dict[str, int]:
    ends = [round(total * share) for share in accumulate(shares.values())]
    return {side: end - start for side, start, end in zip(shares, [0, *ends], ends, strict=False)}


def _write_sides(store: sqlite3.Connection, sizes: Mapping[str, int], folder: Path) -> dict[str, int]:
    store.execute("CREATE INDEX shuffled ON papers (place, abstract)")
    rows = store.execute("SELECT place, line FROM papers ORDER BY place, abstract")
    row, kept, written = rows.fetchone(), {}, 0
    for side, end in zip(sizes, accumulate(sizes.values()), strict=True):
        start, last_place = written, None
        with (folder / f"{side}.jsonl").open("w", encoding="utf-8", newline="\n") as lines:
            while row and (written < end or row[0] == last_place):
                print(row[1], file=lines)
                last_place, row, written = row[0], rows.fetchone(), written + 1
        kept[side] = written - start
    return kept
