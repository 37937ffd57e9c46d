"""The whole input, read once, without holding it in memory."""

import pickle
import threading
from collections.abc import Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Generic, TypeVar

from titlesmith.errors import TitlesmithError

Record = TypeVar("Record")
_IN_MEMORY_BYTES = 4_000_000


class Spool(Generic[Record]):
    """Records that can be gone through again and again, even if they came from standard input.

    A table's header needs every record's columns, and a changed input should be noticed before any work is done.
    """

    def __init__(self) -> None:
        # The file has no name, so only what this process pickled is ever unpickled.
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._lock = threading.Lock()
        self._count = 0

    def append(self, record: Record) -> None:
        try:
            self._file.write(pickle.dumps(record))
            self._file.flush()
        except OSError as error:
            raise TitlesmithError(
                f"Cannot keep a copy of the input in {gettempdir()}: {error.strerror}. Free some space, or set TMPDIR."
            ) from error
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Record]:
        # The titler reads ahead of the writer, perhaps on another thread, so each pass keeps its own place.
        place = 0
        for _ in range(self._count):
            with self._lock:
                self._file.seek(place)
                record = pickle.load(self._file)
                place = self._file.tell()
            yield record

    def close(self) -> None:
        with suppress(OSError):  # closing tries again the write that a full disk has just refused
            self._file.close()
