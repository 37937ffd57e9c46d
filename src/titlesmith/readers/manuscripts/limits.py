"""How much a manuscript may hold. Each limit is well above a long thesis, and is checked before the work is done."""

import zipfile
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.readers.text import decode

MB = 1_000_000
MAX_FILE_BYTES = 200 * MB  # also what an archive may unpack to
MAX_TEXT_BYTES = 3 * MB
MAX_XML_BYTES = 50 * MB
MAX_MEMBERS = 10_000
MAX_PAGES = 500
MAX_INPUTS = 1_000
MAX_INPUT_DEPTH = 20
MAX_MACRO_TOKENS = 100_000  # that macros may produce, beyond one for each character of the source
MAX_YAML_DEPTH = 50


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TitlesmithError(
            f"{what} is over the limit of {limit // MB} MB. Give the abstract alone, or the text without its figures."
        )


def check_members(count: int) -> None:
    if count > MAX_MEMBERS:
        raise TitlesmithError(f"It holds more than {MAX_MEMBERS:,} files. Give the paper's main file instead.")


def check_zip(archive: zipfile.ZipFile) -> None:
    """The sizes that a zip file declares can be trusted: `zipfile` reads no further than they say."""
    check_members(len(archive.infolist()))
    check_size("Unpacked, it", sum(member.file_size for member in archive.infolist()), MAX_FILE_BYTES)


def read_text(path: Path) -> str:
    check_size("The text", path.stat().st_size, MAX_TEXT_BYTES)
    return decode(path.read_bytes())
