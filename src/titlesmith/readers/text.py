"""Bytes as text: UTF-8, UTF-16 with a byte order mark, or what Windows and old Macs save Western languages in."""

from titlesmith.errors import TitlesmithError


def encoding_of(data: bytes) -> str:
    # Statistical detectors took about 1 in 80 short UTF-8 abstracts for something else. ftfy goes by rule.
    from ftfy import guess_bytes

    try:
        return guess_bytes(data)[1].removesuffix("-variants")
    except UnicodeDecodeError as error:
        raise TitlesmithError("The text is damaged or cut short. Save it again as UTF-8.") from error


def decode(data: bytes) -> str:
    """The text of a file, with Unix line ends and no byte order mark."""
    text = data.decode(encoding_of(data), "replace")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
