import json
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from titlesmith.study.blinding import shuffled, uniform, wording
from titlesmith.study.store import Study


def papers_of(study):
    return [item.paper for item in study.items.values()]


def test_each_method_chooses_its_own_title(create):
    study = create("--items", 4)
    assert len(study.items) == 4 and list(study.tokens()) == ["rater-1", "rater-2", "rater-3"]
    for item in study.items.values():
        assert item.roles == {"combined": 1, "ranker": 3, "oracle": 4, "original": 6}
        assert item.titles[5] == f"Winter Foraging of the {item.paper[6:].title()} in Upland Rivers"
        assert "CO₂" in item.abstract


def test_the_seed_fixes_the_sample_and_not_the_links(create):
    first, again, other = (create("--items", 5, name=name, seed=seed) for name, seed in [("a", 1), ("b", 1), ("c", 2)])
    assert first.items == again.items
    assert papers_of(first) != papers_of(other)
    assert len({*first.tokens().values(), *again.tokens().values()}) == 6
    assert stat.S_IMODE(first.path.stat().st_mode) == 0o600


def test_by_default_only_disagreements_are_drawn(create, records):
    for record in records[2:7]:
        record["suggestions"][2]["ranker_probability"] = 0.1
    for record in records[7:]:  # a tie for the ranker's first place is no disagreement
        record["suggestions"][2]["ranker_probability"] = 0.7
        record["suggestions"].reverse()
    assert sorted(papers_of(create())) == ["paper-heron", "paper-otter"]
    assert len(create("--sample", "all", name="all.db").items) == 12


def test_papers_that_cannot_be_used_are_counted(create, records):
    records[0]["suggestions"][1]["title"] = "Winter Foraging of the Otter, in Upland Rivers"
    records[1]["suggestions"][1]["title"] = records[1]["suggestions"][0]["title"].lower()
    records[2]["title"] = None
    records[3] |= {"abstract": None, "error": "No abstract.", "suggestions": []}
    records[4] = records[5] | {"id": "again"}
    study = create()
    assert len(study.items) == 7
    for reason in (
        "where a generated title equals",
        "with fewer than 5",
        "without a real",
        "without a usable",
        "that repeat",
    ):
        assert f"1 {reason}" in study.origin


def test_another_generators_titles_need_no_scores(create, run, records):
    for record in records:
        record["suggestions"] = [{"title": suggestion["title"]} for suggestion in record["suggestions"]]
    assert create("--sample", "all").items["1"].roles == {"original": 6, "oracle": 4}
    assert "--sample all" in run("create", "titled.jsonl", "-o", "other.db", status=2).err


def test_seven_point_pairs_the_first_title_with_the_original(create):
    study = create("--protocol", "seven-point")
    assert len(study.items) == 10
    assert [title.split()[0] for title in study.items["1"].titles] == ["Cold", "Winter"]


def test_a_short_sample_is_announced(create, run):
    create()
    assert "Only 12 of the 40" in run("create", "titled.jsonl", "-o", "other.db").err


def test_an_existing_study_is_never_overwritten(create, run):
    study = create()
    before = study.path.read_bytes()
    assert "already exists" in run("create", "titled.jsonl", "-o", "study.db", status=2).err
    assert study.path.read_bytes() == before


def test_malformed_suggestions_are_named(run, records, tmp_path):
    (tmp_path / "bad.jsonl").write_text(json.dumps(records[0] | {"suggestions": [{"text": "Otters"}]}))
    assert "suggestions.0.title" in run("create", "bad.jsonl", "-o", "study.db", status=2).err
    assert not (tmp_path / "study.db").exists()


@pytest.mark.parametrize(
    "title",
    [
        r"Erd\H{o}s--R\'enyi graphs and the otter's CO$_2$ : a model of mRNA decay.",
        "Erdős–Rényi Graphs And The Otter’s CO₂: A Model Of mRNA Decay",
        "ERDŐS-RÉNYI GRAPHS AND THE OTTER'S CO₂: A MODEL OF MRNA DECAY",
    ],
)
def test_every_way_of_writing_a_title_looks_the_same(title):
    shown = uniform(title, "We model mRNA decay and CO₂ in otters with Erdős–Rényi graphs.")
    assert shown == "Erdős-Rényi Graphs and the Otter's CO₂: A Model of mRNA Decay"


@given(st.lists(st.sampled_from(["otter", "of", "the", "mRNA", "U.S.", "β", "self-made", "dives:"]), min_size=1))
def test_the_uniform_style_changes_no_word(words):
    title = " ".join(words)
    assert wording(uniform(title, "")) == wording(title)


def test_the_original_falls_in_every_place_alike():
    places = [shuffled(range(1, 7), 7, "rater-1", str(item)).index(6) for item in range(1200)]
    assert all(160 < places.count(place) < 240 for place in range(6))


def test_the_bundled_model_titles_a_corpus(run, records, titler, monkeypatch, tmp_path):
    monkeypatch.setattr(type(titler), "load", lambda *args, **options: titler)  # the same model, loaded once
    corpus = [{key: record[key] for key in ("id", "title", "abstract")} for record in records[:2]]
    (tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, corpus)))
    run("create", "corpus.jsonl", "-o", "study.db", "--items", 1, "--sample", "all", "--seed", 1)
    [item] = Study(tmp_path / "study.db").items.values()
    assert len(set(item.titles)) == 6 and item.titles[5].endswith("in Upland Rivers")
    assert item.roles.keys() == {"original", "oracle", "ranker", "combined"}
