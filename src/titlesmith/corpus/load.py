"""The titled papers of a corpus file."""

from itertools import islice
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers import read


def titled_papers(path: Path, limit: int | None = None) -> list[Paper]:
    """The first `limit` papers that have both a title and a usable abstract."""
    usable = (paper for paper in read(path) if paper.title and not paper.error)
    # Without their cells, which would keep every abstract in memory twice.
    papers = [
        Paper(p.id, p.title, p.abstract, p.domain, p.warnings, sections=p.sections) for p in islice(usable, limit)
    ]
    if not papers:
        raise TitlesmithError(f"{path} has no paper with both a title and an abstract. `titlesmith read` shows why.")
    return papers
