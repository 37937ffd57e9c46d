import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from titlesmith.cli import app
from titlesmith.corpus.prepare import prepare
from titlesmith.errors import TitlesmithError


def paper(number, **fields):
    abstract = f"We count the bees of hive {number} in May."
    return {
        "id": f"2401.{number:05}",
        "title": f"Hive {number}",
        "abstract": abstract,
        "categories": "q-bio.PE",
    } | fields


def save(path, rows):
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
    return path


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def corpus(tmp_path):
    return save(tmp_path / "snapshot.json", map(paper, range(100)))


@pytest.mark.parametrize(
    ("split", "sizes"),
    [
        ("70:15:15", {"train": 70, "validation": 15, "test": 15}),
        ("90:10", {"train": 90, "test": 10}),
        ("0.8:0.2:0", {"train": 80, "validation": 20}),
    ],
)
def test_the_sides_have_the_sizes_asked_for(corpus, tmp_path, split, sizes):
    assert prepare(corpus, tmp_path, split).kept == sizes
    assert {side: len(lines(tmp_path / f"{side}.jsonl")) for side in sizes} == sizes


def test_the_seed_decides_the_split_and_the_order_of_the_input_does_not(corpus, tmp_path):
    backwards = save(tmp_path / "backwards.jsonl", map(paper, reversed(range(100))))
    for name, source, seed in [("a", corpus, 1), ("b", backwards, 1), ("c", corpus, 2)]:
        prepare(source, tmp_path / name, seed=seed)
    a, b, c = ((tmp_path / name / "test.jsonl").read_bytes() for name in "abc")
    assert a == b != c


def test_cleaning_keeps_tex_and_accounts_for_every_record(tmp_path):
    kept = [
        paper(1, title="Bounds on\n  $\\alpha$", abstract="  We bound $\\alpha$ for\nErd\\H{o}s graphs.\n", doi="10/1"),
        paper(2, abstract="The drug was withdrawn from 12 patients.", comments="Replaces the withdrawn arXiv:1.2"),
    ]
    dropped = {
        "withdrawn": [
            paper(3, abstract="This paper has been\nwithdrawn by the author due to an error."),
            paper(4, comments="Withdrawn: Lemma 2 is wrong"),
            paper(5, abstract="Withdrawn."),
        ],
        "duplicate": [paper(6, id="arXiv:2401.00001v2"), paper(7, abstract="the drug was withdrawn, from 12 patients")],
        "no usable abstract": [paper(8, abstract="N/A")],
        "no title": [paper(9, title="")],
        "broken record": ['{"id": '],
    }
    source = save(tmp_path / "a.jsonl", kept + [row for rows in dropped.values() for row in rows])
    summary = prepare(source, tmp_path, "1:0")
    assert (summary.read, summary.dropped) == (10, {reason: len(rows) for reason, rows in dropped.items()})
    assert paper(1, title="Bounds on $\\alpha$", abstract="We bound $\\alpha$ for Erd\\H{o}s graphs.") in lines(
        tmp_path / "train.jsonl"
    )
    assert [row["record"] for row in lines(tmp_path / "dropped.jsonl")] == list(range(3, 11))
    assert json.loads((tmp_path / "summary.json").read_text())["dropped"] == summary.dropped


@given(st.lists(st.tuples(*[st.integers(0, 12)] * 3), min_size=1, max_size=25), st.integers())
def test_no_id_title_or_abstract_is_on_two_sides(tmp_path_factory, numbers, seed):
    folder = tmp_path_factory.mktemp("split")
    rows = [paper(abstract, id=str(id), title=f"Hive {title}") for id, title, abstract in numbers]
    summary = prepare(save(folder / "a.jsonl", rows), folder, "2:1:1", seed)
    sides = [lines(folder / f"{side}.jsonl") for side in summary.kept]
    assert sum(map(len, sides)) + sum(summary.dropped.values()) == len(rows)
    for field in ("id", "title", "abstract"):
        values = [{row[field] for row in side} for side in sides]
        assert sum(map(len, values)) == len(set().union(*values))


@pytest.mark.parametrize("form", ["texts.jsonl", "texts.csv", "texts"])
def test_full_text_is_joined_by_id(tmp_path, form):
    save(tmp_path / "texts.jsonl", [{"article_id": "hep-th9901001", "article_text": ["Bees fly.", "They hum."]}])
    save(tmp_path / "texts.csv", ["id,text", "hep-th/9901001v3,Bees fly. They hum."])
    (tmp_path / "texts").mkdir()
    save(tmp_path / "texts" / "hep-th_9901001.txt", ["Bees fly. They hum."])
    source = save(tmp_path / "a.jsonl", [paper(1, id="hep-th/9901001"), paper(2)])
    assert prepare(source, tmp_path, full_text=tmp_path / form).dropped == {"no full text": 1}
    assert lines(tmp_path / "train.jsonl") == [paper(1, id="hep-th/9901001", full_text="Bees fly. They hum.")]


def test_nothing_is_overwritten_unasked(corpus, tmp_path):
    folder = tmp_path / "out"
    prepare(corpus, folder)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(TitlesmithError, match="--overwrite"):
        prepare(corpus, folder, seed=1)
    with pytest.raises(TitlesmithError, match="is an input"):
        prepare(folder / "train.jsonl", folder, overwrite=True)
    with pytest.raises(TitlesmithError, match="Dropped: 1 no title"):
        prepare(save(tmp_path / "bad.jsonl", [paper(1, title="")]), folder, overwrite=True)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
    prepare(corpus, folder, "90:10", overwrite=True)
    assert not (folder / "validation.jsonl").exists()


@pytest.mark.parametrize("split", ["70", "a:b", "1:2:3:4", "0:0", "-1:2", "nan:1"])
def test_a_wrong_split_is_refused(corpus, tmp_path, split):
    with pytest.raises(TitlesmithError, match="not a split"):
        prepare(corpus, tmp_path, split)


def test_the_command_prints_what_it_did(tmp_path):
    rows = ["name;body", *(f"Hive {n};We count the bees of hive {n}." for n in [1, 1, *range(2, 20)])]
    options = ["--column", "title=name", "--column", "body", "--limit", "11", "--split", "90:10"]
    result = CliRunner().invoke(
        app, ["data", "prepare", str(save(tmp_path / "a.csv", rows)), "-o", str(tmp_path), *options]
    )
    assert result.exit_code == 0
    assert "1  dropped: duplicate" in result.stdout
    assert f"9  in {tmp_path / 'train.jsonl'}" in result.stdout
