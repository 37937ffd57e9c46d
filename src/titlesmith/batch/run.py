"""Titles or checks for a whole collection, into a file."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from titlesmith.batch.formats import Format, format_of
from titlesmith.batch.ledger import Job, Ledger
from titlesmith.batch.rows import Finding, Layout, Row, check_layout, own_cells, suggestion_layout
from titlesmith.batch.spool import Spool
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Check, Paper, Result


@dataclass(frozen=True)
class Summary:
    """`total` counts every row, the `failed` ones and those `resumed` from an earlier run included."""

    total: int
    failed: int
    resumed: int = 0


def run_batch(
    papers: Iterable[Paper],
    title: Callable[[Iterable[Paper]], Iterator[Result]],
    output: Path,
    *,
    source: Path | None,
    options: Mapping[str, Any],
    n: int,
    overwrite: bool = False,
    on_record: Callable[[], None] | None = None,
) -> Summary:
    """Write a row for each paper to a .jsonl, .csv or .xlsx file, going on from wherever an earlier run stopped.

    `title` is called once with the papers still to do, or not at all if there are none. `options` holds, as JSON,
    whatever else decides the titles. `source` is the input's path, or None for standard input. `overwrite` allows
    replacing a file or a batch that is not this one; it never discards this batch's own progress.
    """
    form, ledger = _destination(output, source, overwrite)
    with closing(Spool[Paper]()) as spool:
        columns: dict[str, Any] = {}
        digest = hashlib.sha256()
        for paper in papers:
            spool.append(paper)
            columns |= own_cells(paper)
            digest.update(json.dumps([paper.to_dict(), paper.sections, dict(paper.columns)], default=str).encode())
        layout = suggestion_layout(columns, n)
        form.must_hold(layout, len(spool))
        settings = json.loads(json.dumps({**options, "n": n}, default=str))
        job = {"command": "suggest", "input": digest.hexdigest(), "options": settings}
        with _writing(output), ledger.locked():
            return _Batch(spool, job, layout, form, ledger, overwrite, on_record or (lambda: None)).run(title)


def write_checks(
    pairs: Iterable[tuple[Paper, Check | None]], output: Path, *, source: Path | None, overwrite: bool = False
) -> Summary:
    """Write each record with what the rules made of its title. One with no check is `failed`, and keeps its row.

    Checks take no time to redo, so an earlier table of them is replaced, unless it has been edited.
    """
    form, ledger = _destination(output, source, overwrite)
    with closing(Spool[Row]()) as spool:
        columns: dict[str, Any] = {}
        failed = 0
        for paper, check in pairs:
            found = check.to_dict() if check else {"title": paper.title, "linguistic_score": None, "violations": []}
            error = None if check else paper.error or "This record has no title."
            spool.append((paper, {"id": paper.id, **found, "error": error}))
            columns |= own_cells(paper)
            failed += check is None
        layout, job = check_layout(columns), {"command": "check"}
        form.must_hold(layout, len(spool))
        with _writing(output), ledger.locked():
            if not overwrite:
                _refuse_other_work(ledger, form, job)
            form.write(ledger.draft, layout, spool)
            ledger.publish(job, failed)
        return Summary(len(spool), failed)


def write_results(results: Sequence[Result], output: Path, n: int) -> None:
    """Write titles that are already made, as a batch would, to a file that is the caller's own."""
    form = format_of(output)
    layout = suggestion_layout(dict.fromkeys(name for result in results for name in own_cells(result.paper)), n)
    form.must_hold(layout, len(results))
    form.write(output, layout, ((result.paper, result.to_dict()) for result in results))


@dataclass
class _Batch:
    papers: Spool[Paper]
    job: Job
    layout: Layout
    form: Format
    ledger: Ledger
    overwrite: bool
    on_record: Callable[[], None]

    def run(self, title: Callable[[Iterable[Paper]], Iterator[Result]]) -> Summary:
        total, resuming = len(self.papers), self.ledger.begun() == self.job
        if (receipt := self.ledger.receipt()).get("job") == self.job:
            if resuming:
                self.ledger.end()
            self._count(total)
            return Summary(total, receipt["failed"], resumed=total)

        done = self.ledger.recover() if resuming else 0
        if not self.overwrite and resuming and _holds_something(self.ledger.output):
            self._draft()
        elif not self.overwrite and not resuming:
            _refuse_other_work(self.ledger, self.form, self.job)
        self._count(done)

        results = iter(title(islice(self.papers, done, None)) if done < total else ())
        # Nothing on disk changes until a first result shows that the model loads and takes these options.
        first = list(islice(results, 1))
        if not done:
            self.ledger.begin(self.job)
        self._record(chain(first, results), done)
        self._draft()
        failed = sum(bool(finding["error"]) for finding in self.ledger.findings())
        self.ledger.publish(self.job, failed)
        return Summary(total, failed, resumed=done)

    def _record(self, results: Iterable[Result], done: int) -> None:
        def journalled() -> Iterator[Finding]:
            yield from islice(self.ledger.findings(), done)
            for result in results:
                self.ledger.append(finding := result.to_dict())
                yield finding
                self.on_record()

        rows = zip(self.papers, journalled(), strict=True)
        if self.form.grows:
            # The journal is the record. This copy lets people look at the titles while they wait.
            self.form.write(self.ledger.output, self.layout, rows)
        else:
            for _ in rows:
                pass

    def _draft(self) -> None:
        """Write out the journal, and make sure that the output holds nothing that this would not."""
        self.form.write(self.ledger.draft, self.layout, zip(self.papers, self.ledger.findings(), strict=False))
        if not self.overwrite and not self.ledger.draft_extends_output():
            raise TitlesmithError(
                f"{self.ledger.output} has been changed since this batch began. Move it away, or pass --overwrite "
                "to replace it; either way the batch goes on from where it stopped."
            )

    def _count(self, records: int) -> None:
        for _ in range(records):
            self.on_record()


def _destination(output: Path, source: Path | None, overwrite: bool) -> tuple[Format, Ledger]:
    """Make the refusals that need no input read, and that should leave no ledger behind."""
    form = format_of(output)
    with _writing(output):
        ledger = Ledger(output)
        if _is_input(output, source):
            raise TitlesmithError(f"{output} is the input, which is never overwritten. Name another file.")
        if output.exists() and not output.is_file():
            raise TitlesmithError(f"{output} is not a file. Name a file to write.")
        if not overwrite and not ledger.folder.exists():
            _refuse_other_work(ledger, form, {})
    return form, ledger


def _is_input(output: Path, source: Path | None) -> bool:
    with suppress(OSError):
        return os.path.samestat(output.stat(), os.fstat(0) if source is None or str(source) == "-" else source.stat())
    return False


def _holds_something(output: Path) -> bool:
    return output.exists() and output.stat().st_size > 0


def _refuse_other_work(ledger: Ledger, form: Format, job: Job) -> None:
    output, begun = ledger.output, ledger.begun()
    # An unfinished workbook is not on disk yet. Any other output is missing because someone is done with it.
    if not _holds_something(output) and (form.grows or not begun):
        return
    earlier = begun or ledger.receipt().get("job")
    if earlier is None:
        cause = "already exists, and Titlesmith did not write it or it has been edited since"
    elif earlier == job:
        return
    else:
        cause = f"holds {'an unfinished' if begun else 'a finished'} batch {_difference(earlier, job)}"
    raise TitlesmithError(f"{output} {cause}. Name another file, or pass --overwrite to replace it.")


def _difference(earlier: Job, job: Job) -> str:
    if earlier["command"] != job["command"]:
        return f"from `titlesmith {earlier['command']}`"
    if earlier["input"] != job["input"]:
        return "whose input was different: the records have changed since"
    before, now = earlier["options"], job["options"]
    changed = [name for name in before | now if (name in before, before.get(name)) != (name in now, now.get(name))]
    return f"made with different options (changed: {', '.join(changed)})"


@contextmanager
def _writing(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TitlesmithError(
            f"Cannot finish {output}: {error.strerror or error}. Put that right and run the same command again; "
            "titles already made are kept."
        ) from error
