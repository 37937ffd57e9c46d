"""Places on Earth."""

import re
from collections.abc import Iterator

from titlesmith.style.title import Title


def find_places(title: Title) -> Iterator[str]:
    yield from re.findall(r"\b(?:Africa|Antarctica|Asia|Europe|America|Australia)\b", title.prose)
