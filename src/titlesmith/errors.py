"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class TitlesmithError(ValueError):
    """Something the user can put right. The message names the cause and, where there is one, the way out."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap imports that only an optional install provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TitlesmithError(
            f"This needs the '{extra}' extra ({error.name} is not installed). "
            f'In your clone of Titlesmith, run: pip install ".[{extra}]"  '
            f'From a wheel or a git URL: pip install "titlesmith[{extra}] @ URL"'
        ) from error
