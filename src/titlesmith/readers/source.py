"""A file or standard input, unpacked as it is read, whose start can be looked at first."""

import io
import sys
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from titlesmith.errors import TitlesmithError
from titlesmith.readers.text import encoding_of

MB = 1_000_000
HEAD_BYTES = 1 * MB
MAX_RECORD_CHARS = 20 * MB
MAX_WHOLE_BYTES = 100 * MB
# Above the 1,048,576 rows of a sheet, all of which Excel sometimes saves.
MAX_BLANK_LINES = 1_100_000
COMPRESSED = frozenset({".gz", ".xz", ".bz2", ".zst"})
_ZIPPED = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".ris", ".nbib")


class Source(io.RawIOBase):
    """Bytes that are read once. `suffix` is the file's ending, under any compression."""

    def __init__(self, stream: IO[bytes], suffix: str) -> None:
        self.suffix = suffix
        self._stream = stream
        self.head = self._read(HEAD_BYTES)
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread.read(len(buffer)) or (self._read(len(buffer)) if self.goes_on else b"")
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except Exception as error:  # each decompressor has errors of its own
            raise TitlesmithError(f"The file is damaged or cut short ({error}). Fetch or save it again.") from error

    @property
    def goes_on(self) -> bool:
        return len(self.head) == HEAD_BYTES

    @cached_property
    def encoding(self) -> str:
        end = len(self.head)
        while self.goes_on and end > 4 and not self.head[end - 2 : end].isascii():  # never stop inside a character
            end -= 4
        return encoding_of(self.head[:end])

    @cached_property
    def start(self) -> str:
        """The text of the head, with Unix line ends."""
        text = self.head.decode(self.encoding, "replace").lstrip("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def text(self) -> IO[str]:
        return io.TextIOWrapper(io.BufferedReader(self, 1 << 16), self.encoding, errors="replace")

    def lines(self) -> Iterator[str]:
        blanks = 0
        for line in iter(partial(self.text().readline, MAX_RECORD_CHARS), ""):
            if len(line) == MAX_RECORD_CHARS:
                raise record_too_long()
            blanks = blanks + 1 if line.isspace() else 0
            if blanks > MAX_BLANK_LINES:
                raise TitlesmithError(f"More than {MAX_BLANK_LINES:,} lines in a row are empty. Remove them.")
            # Files that were joined together have a byte order mark at each seam.
            yield line.lstrip("\ufeff")

    def whole(self) -> bytes:
        data = self.head + (self._read(MAX_WHOLE_BYTES) if self.goes_on else b"")
        if len(data) > MAX_WHOLE_BYTES:
            raise TitlesmithError(
                f"The limit for this format is {MAX_WHOLE_BYTES // MB} MB, unpacked. "
                "Split the file, or use JSON Lines or CSV, which have no limit."
            )
        return data


def record_too_long() -> TitlesmithError:
    return TitlesmithError(f"A record is longer than the limit of {MAX_RECORD_CHARS:,} characters. Shorten it.")


@contextmanager
def opened(path: Path | None) -> Iterator[Source]:
    """The file at `path`, or standard input."""
    from xopen import xopen

    with ExitStack() as stack:
        name = Path(path.name.lower() if path else "")
        try:
            if path is None:
                stream: IO[bytes] = sys.stdin.buffer
            elif member := _zipped_collection(path):
                stream, name = stack.enter_context(zipfile.ZipFile(path)).open(member), Path(member.lower())
            else:
                # Given only a descriptor, xopen goes by content: browsers unpack downloads and keep the ending.
                file = stack.enter_context(path.open("rb"))
                stream = stack.enter_context(open(file.fileno(), "rb", closefd=False))
            stream = xopen(stream, "rb", threads=0)
        except OSError as error:
            raise TitlesmithError(f"The file cannot be opened: {error.strerror or error}.") from error
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise TitlesmithError("The archive is damaged or encrypted. Unpack it and give the file.") from error
        yield Source(stream, name.with_suffix("").suffix if name.suffix in COMPRESSED else name.suffix)


def _zipped_collection(path: Path) -> str | None:
    """The one file in a zip archive such as Kaggle's."""
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith("__MACOSX/") and not name.endswith("/")]
    return names[0] if len(names) == 1 and names[0].lower().endswith(_ZIPPED) else None
