import json

import pytest

from titlesmith.errors import TitlesmithError

BEES = "We followed 13 colonies of bees for two summers."
PAPER = {"id": "a", "title": "Bees", "abstract": BEES}
LINE = json.dumps(PAPER)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([PAPER, PAPER]),
        json.dumps([PAPER, PAPER], indent=2),
        f"[{LINE},\n{LINE}\n]",
        f"{LINE},\n\n{LINE}{' ' * 3}",
        json.dumps(PAPER, indent=2) * 2,
        json.dumps({"total": 2, "data": [PAPER, PAPER]}),
        json.dumps({"message": {"items": [PAPER, {**PAPER, "title": ["Bees"]}]}}, indent=1),
        json.dumps({"a": PAPER, "b": PAPER}, indent=1),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_the_shapes_that_json_comes_in(read_file, name, text):
    assert [(paper.id, paper.title, paper.abstract) for paper in read_file(name, text)] == [("a", "Bees", BEES)] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "b", "abstract": "Cut sh', "Line 1 is not valid JSON"),
        ("not JSON at all", "Line 1 is not valid JSON"),
        ("[1, 2]", "not a JSON object"),
        ("null", "not a JSON object"),
        ('{"abstract": 42}', "a number"),
        ('{"abstract": ["Two", "parts"]}', "a list"),
        ('{"abstract": null}', "empty"),
        ('{"abstract": NaN}', "empty"),
        ('{"title": "Only a title"}', "empty"),
        pytest.param('{"a":' * 200 + "1" + "}" * 200, "nested", id="deep"),
        pytest.param('{"a":' * 50_000, "nested", id="deeper than Python goes"),
    ],
)
def test_a_bad_line_fails_alone(read_file, line, cause):
    bad, good = read_file("a.jsonl", f"{line}\n{LINE}\n")
    assert (bad.id, bad.abstract, good.abstract) == ("1", None, BEES)
    assert cause in bad.error


def test_a_wrong_title_or_domain_is_only_a_warning(read_file):
    [paper] = read_file("a.jsonl", json.dumps({"abstract": BEES, "title": {"en": "Bees"}, "categories": 5}))
    assert (paper.title, paper.abstract, paper.domain, len(paper.warnings)) == (None, BEES, (), 2)


def test_keys_are_kept_in_order_and_can_be_named(read_file):
    text = f'{{"z": [1], "body": "{BEES}", "z": 2, "categories": ["cs.CL", "cs.XX"]}}'
    with pytest.raises(TitlesmithError, match='no abstract column among "z", "body"'):
        read_file("a.jsonl", text)
    [paper] = read_file("a.jsonl", text, columns={"abstract": "body"})
    assert list(paper.columns.items())[:3] == [("z", [1]), ("body", BEES), ("z (2)", 2)]
    assert (paper.abstract, paper.domain) == (BEES, ("cs.CL", "cs.XX"))


def test_publishers_tags_go_and_maths_stays(read_file):
    tagged = "<jats:title>Abstract</jats:title><jats:p><i>Otters</i> exhale CO<sub>2</sub> &amp; water.</jats:p>"
    maths = r"We show that $a<b$ and $c>d$ for \emph{all} <i> in R&D."
    papers = read_file("a.json", json.dumps([{"abstract": tagged}, {"abstract": maths}]))
    assert [paper.abstract for paper in papers] == ["Otters exhale CO₂ & water.", maths]


def test_a_broken_document_says_where(read_file):
    with pytest.raises(TitlesmithError, match="broken at line 3"):
        read_file("a.json", f"[\n{LINE}\n{LINE}\n]")
