"""The hidden folder beside an output, which knows how far a batch got and whether the file is still as we left it."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from titlesmith.batch.rows import Finding
from titlesmith.errors import TitlesmithError

VERSION = 1
Job = dict[str, Any]
"""All that decides an output's content: the command, a digest of the input, and the options."""


class Ledger:
    """`journal.jsonl` holds the job and then a finding a line. A receipt, named by the finished file's digest,
    takes its place at the end, so that no second copy of anyone's abstracts stays behind."""

    def __init__(self, output: Path) -> None:
        self.output = output.resolve()
        self.folder = self.output.with_name(f".{self.output.name}.titlesmith")
        self.draft = self.folder / "scratch" / f"draft{output.suffix}"
        self._journal = self.folder / "journal.jsonl"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock when a process dies, so a killed run never blocks the next."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout:
            raise TitlesmithError(f"Another run is writing {self.output}. Wait for it, or stop it.") from None
        with held:
            self.draft.parent.mkdir(exist_ok=True)
            try:
                yield
            finally:
                shutil.rmtree(self.draft.parent, ignore_errors=True)

    def begun(self) -> Job | None:
        """The job of an unfinished batch."""
        return self._head(self._journal).get("job")

    def receipt(self) -> dict[str, Any]:
        """The `job` and the count of `failed` records, if the output is byte for byte a file that we finished."""
        return self._head(self._receipt_for(self.output)) if self.output.exists() else {}

    def begin(self, job: Job) -> None:
        self._journal.write_bytes(_line({"version": VERSION, "job": job}))

    def recover(self) -> int:
        """Drop the line that a kill or a full disk cut short, and count the findings before it."""
        with self._journal.open("r+b") as file:
            end, count = len(file.readline()), 0
            for line in file:
                if not _parsed(line):
                    break
                end, count = end + len(line), count + 1
            file.truncate(end)
        return count

    def findings(self) -> Iterator[Finding]:
        with self._journal.open("rb") as file:
            file.readline()
            yield from map(json.loads, file)

    def append(self, finding: Finding) -> None:
        with self._journal.open("ab") as file:
            file.write(_line(finding))
            file.flush()
            if not finding["error"]:  # a failed record cost no model time, and there may be very many
                os.fsync(file.fileno())

    def draft_extends_output(self) -> bool:
        """Whether the draft could replace the output with no byte lost."""
        if not self.output.exists():
            return True
        with self.output.open("rb") as output, self.draft.open("rb") as draft:
            return all(block == draft.read(len(block)) for block in iter(lambda: output.read(1 << 16), b""))

    def publish(self, job: Job, failed: int) -> None:
        """Make the draft the output. Stopped between any two steps, the ledger still tells the truth."""
        with self.draft.open("r+b") as draft:
            os.fsync(draft.fileno())
        receipt = self._receipt_for(self.draft)
        receipt.write_bytes(_line({"version": VERSION, "job": job, "failed": failed}))
        if self.output.exists():
            shutil.copymode(self.output, self.draft)
        self.draft.replace(self.output)
        self.end()
        for stale in set(self.folder.glob("receipt-*")) - {receipt}:
            stale.unlink()

    def end(self) -> None:
        self._journal.unlink(missing_ok=True)

    def _receipt_for(self, path: Path) -> Path:
        with path.open("rb") as file:
            return self.folder / f"receipt-{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}.json"

    def _head(self, path: Path) -> dict[str, Any]:
        if not path.exists():
            return {}
        with path.open("rb") as file:
            head = _parsed(file.readline())
        if head and head.get("version") != VERSION:
            raise TitlesmithError(
                f"{self.output} was begun by a newer Titlesmith (batch format {head.get('version')}; this one reads "
                f"{VERSION}). Upgrade, or write to another file."
            )
        return head


def _line(value: dict[str, Any]) -> bytes:
    return json.dumps(value).encode() + b"\n"


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except ValueError:
        return {}
    return value if isinstance(value, dict) and line.endswith(b"\n") else {}
