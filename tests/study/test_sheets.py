import csv
import re
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from titlesmith.study.protocols import Judgements, Profile, Protocol, Ranking, Rating
from titlesmith.study.sheets import read_judgements, write_judgements

CLEAN = """item,rater,best,second,worst,original
1,Zoë,1,2,5,6
1,Bob,1,6,5,6
2,Zoë,6,4,1,6
2,Bob,2,6,3,6
"""
RATINGS = """item,rater,system,coherence,relevance,fluency,semantic_adequacy,overall_quality,background,field
1,ann,original,4,5,4,3,4,Other,=1+1
1,ann,generated,5,5,6,4,5,Other,=1+1
"""


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("Title study, spring\n\n" + CLEAN.replace("\n", "\n,,,,,\n")).encode("utf-8-sig"),
        CLEAN.replace("item,rater,best,second", "Item,RATER,Best,Second best").replace(",", " , "),
        re.sub(r"(\d)", r"\1.0", CLEAN),
        CLEAN.replace("2,Bob", "2,bob"),
        CLEAN.replace("1,6,5,6", "1,6,5,"),
    ],
    ids=["excel-europe", "excel-unicode", "caption", "typed-header", "pandas", "name-case", "original-once"],
)
def test_a_table_as_people_save_it(report, saved):
    assert report(saved) == report(CLEAN)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "empty"),
        (CLEAN.splitlines()[0], "no judgements"),
        (CLEAN.replace("worst", "last"), "no column 'worst'"),
        (CLEAN.replace("rater", "who"), 'no column "rater"'),
        (CLEAN.replace("original", "best"), "More than one column is named 'best'"),
        (CLEAN + "3,Bob,1,1,2,6", "Item 3, rater Bob: best, second and worst must be three different"),
        (CLEAN + "3,Bob,A,1,2,6", "best is 'A'"),
        (CLEAN + "3,Bob,1.5,3,2,6", "best is '1.5'"),
        (CLEAN + "3,,1,2,3,6", "Row 5 under the header has no rater"),
        (CLEAN + "#REF!,Bob,1,2,3,6", "has no item"),
        (CLEAN + "2,Bob,1,2,3,6", "two rows give different answers"),
        (CLEAN + "2,Cat,1,2,3,5", "original is 5 here, and 6"),
        (RATINGS.replace("4,5,4", "4,8,4"), "relevance is 8"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(run, tmp_path, table, message):
    (tmp_path / "table.csv").write_text(table)
    printed = run("report", "table.csv", "--json", status=2)
    assert message in printed.err and not printed.out


def test_unfinished_and_repeated_rows_are_left_out_and_named(report):
    found = report(CLEAN + "2,Bob,2,6,3,6\n1,Cat,1,NA,,6\nCollected in May\n")
    assert found["judgements"] == 4
    note, unfinished, repeated, *_ = found["left_out"]
    assert "no judgement" in note and "1 (Cat on item 1)" in unfinished and "repeat another" in repeated


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("protocol", "table"), [("best-second-worst", CLEAN), ("seven-point", RATINGS)], ids=["six", "two"]
)
def test_judgements_go_in_and_out_unchanged(create, run, report, tmp_path, protocol, table, suffix):
    first, second = (create("--protocol", protocol, "--items", 2, "--raters", 0, name=name) for name in "ab")
    (tmp_path / "in.csv").write_text(table)
    run("import", "a", "in.csv")
    run("export", "a", "-o", f"out{suffix}")
    run("import", "b", f"out{suffix}")
    assert len(first.judgements().answers) == len(table.splitlines()) - 1
    assert replace(first.judgements(), raters=[]) == replace(second.judgements(), raters=[])
    assert report(tmp_path / f"out{suffix}")["judgements"] == report(first.path)["judgements"]


def test_the_export_has_the_documented_columns_and_no_formula(create, run, tmp_path):
    create("--items", 2).save("rater-2", [Ranking("2", "rater-2", 6, 1, 5)])
    run("export", "study.db", "-o", "six.csv")
    assert (tmp_path / "six.csv").read_text(encoding="utf-8-sig").split() == [
        "item,rater,best,second,worst,original,oracle,ranker,combined",
        "2,rater-2,6,1,5,6,4,3,1",
    ]
    run("export", "study.db", "--titles", "-o", "titles.csv")
    key = [(row["system"], row["chosen_by"]) for row in rows_of(tmp_path / "titles.csv")]
    assert len(key) == 12 and key[0] == ("generated", "combined") and key[5] == ("original", "")

    create("--protocol", "seven-point", name="two.db")
    (tmp_path / "in.csv").write_text(RATINGS)
    run("import", "two.db", "in.csv")
    run("export", "two.db", "-o", "two.csv")
    assert rows_of(tmp_path / "two.csv")[0]["field"] == "'=1+1"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (CLEAN + "3,Bob,1,2,3,6", "no item '3'"),
        (CLEAN + "2,Cat,0,2,3,6", "numbered 1 to 6"),
        (CLEAN.replace(",6\n", ",5\n"), "'original' is not title 5"),
        (CLEAN + "2,Rater-1,3,2,1,6", "--replace"),
        (RATINGS, "the study is best-second-worst"),
    ],
)
def test_an_import_that_does_not_fit_changes_nothing(create, run, tmp_path, table, message):
    study = create("--items", 2)
    study.save("rater-1", [Ranking("2", "rater-1", 1, 2, 3)])
    before = study.judgements()
    (tmp_path / "in.csv").write_text(table)
    assert message in run("import", "study.db", "in.csv", status=2).err
    assert study.judgements() == before


def test_importing_again_adds_nothing_and_replace_overwrites(create, run, tmp_path):
    study = create("--items", 2)
    (tmp_path / "in.csv").write_text(CLEAN)
    run("import", "study.db", "in.csv")
    assert "imported: 0. Already in the study: 4" in run("import", "study.db", "in.csv").out
    (tmp_path / "in.csv").write_text(CLEAN.replace("2,6,3", "2,6,4"))
    run("import", "study.db", "in.csv", "--replace")
    assert study.judgements("Bob").rankings[1] == Ranking("2", "Bob", 2, 6, 4)


def test_no_output_takes_the_place_of_the_study(create, run):
    before = create(name="study.csv").path.read_bytes()
    assert "would destroy" in run("export", "study.csv", "-o", "study.csv", status=2).err
    assert create(name="again").path.with_name("study.csv").read_bytes() == before


typed = st.text('aé=+@,;"|β', min_size=1, max_size=8)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rater=typed, field=typed, marks=st.tuples(*[st.integers(1, 7)] * 5))
def test_whatever_raters_type_survives_the_table(tmp_path, rater, field, marks):
    ratings, profiles = [Rating("1", rater, "original", marks)], {rater: Profile("Other", field)}
    judgements = Judgements(Protocol.SEVEN_POINT, ["1"], [rater], ratings=ratings, profiles=profiles)
    write_judgements(tmp_path / "out.csv", judgements)
    assert read_judgements(tmp_path / "out.csv") == judgements
