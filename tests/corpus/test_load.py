import json
import lzma

import pytest

from titlesmith.corpus.load import titled_papers
from titlesmith.errors import TitlesmithError

ABSTRACT = r"We bound $\alpha$ for all graphs."


def test_only_papers_with_a_title_and_an_abstract_count_towards_the_limit(tmp_path):
    rows = [{"id": "untitled", "abstract": ABSTRACT}, {"id": "empty", "title": "Bounds", "abstract": "N/A"}]
    rows += [{"id": id, "title": "Bounds", "abstract": ABSTRACT, "categories": "math.CO cs.DM"} for id in "abc"]
    path = tmp_path / "train.jsonl.xz"
    path.write_bytes(lzma.compress("\n".join(map(json.dumps, rows)).encode()))
    assert [paper.id for paper in titled_papers(path)] == ["a", "b", "c"]
    [paper] = titled_papers(path, limit=1)
    assert (paper.id, paper.abstract, paper.domain) == ("a", ABSTRACT, ("math.CO", "cs.DM"))


def test_a_corpus_without_titles_is_refused(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"abstract": ABSTRACT}))
    with pytest.raises(TitlesmithError, match="both a title and an abstract"):
        titled_papers(tmp_path / "a.jsonl")
