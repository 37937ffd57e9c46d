"""Bytes as text."""

from titlesmith.errors import TitlesmithError

# What editors, spreadsheets and databases save English in. Among all code pages, one accent is too little to go on.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False, threshold=0.5).best()
    if match is None:
        raise TitlesmithError("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 and try again.")
    return match.encoding


def decode(data: bytes) -> str:
    """The text of a file, with Unix line ends and no byte order mark."""
    return data.decode(encoding_of(data)).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
