import csv
import io
import json
import sys

import pytest

from titlesmith.cli import main

GOOD = "Otters Hold Hands While They Sleep"
BAD = "Otter Dives Double Exhaled CO2"
ABSTRACT = (
    "Sea otters sleep afloat. We filmed 40 otters for a year and found that they hold hands while they sleep, "
    "which keeps pairs from drifting apart in strong currents."
)


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """`titlesmith check` in this process, in an empty folder: its exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["titlesmith", "check", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_good_title_passes(run):
    status, out, _ = run(GOOD)
    assert status == 0
    assert "6 of 6" in out


def test_a_violation_shows_the_words_and_the_advice(run):
    status, out, _ = run(BAD + " [bold]\x1b[2J")
    assert status == 1
    assert "“CO2”  Spell it out." in out
    assert "[bold]" in out
    assert "\x1b" not in out


def test_json(run):
    violation = {"rule": "abbreviations", "text": "CO2", "advice": "Spell it out."}
    assert records(run(BAD, "--json")[1]) == [{"title": BAD, "linguistic_score": 5 / 6, "violations": [violation]}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_title_a_line_goes_on_past_a_bad_one(run, encoding):
    status, out, err = run("-", "--json", stdin=f"{GOOD}\r\n\r\n???\r\n{BAD}".encode(encoding))
    assert status == 1
    assert [(each["title"], each["linguistic_score"]) for each in records(out)] == [
        (GOOD, 1),
        ("???", None),
        (BAD, 5 / 6),
    ]
    assert "line 3" in err


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([BAD, "--skip-rule", "abbreviations"], 0),
        ([BAD, "--allow", "CO2"], 0),
        ([GOOD, "--max-words", "5"], 1),
        (["Otters Sleep", "--max-words", "3"], 0),
        (["Otters Sleep", "--min-words", "2"], 0),
        (["Sea-Otter Pups Hold Hands at Night"], 0),
        (["Sea-Otter Pups Hold Hands at Night", "--preset", "callegari"], 1),
        ([GOOD, "--venue", "Nature"], 1),
    ],
)
def test_options_change_the_verdict(run, arguments, status):
    assert run(*arguments)[0] == status


def test_options_win_over_the_config_file(run, tmp_path):
    (tmp_path / "rules.toml").write_text('min_words = 6\nskip_rules = ["abbreviations"]')
    assert run(BAD, "--config", "rules.toml")[0] == 1
    assert run(BAD, "--config", "rules.toml", "--min-words", "5", "--skip-rule", "passive")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give a title"),
        ([""], "empty"),
        (["-"], "no titles"),
        ([GOOD, "--venue", "cell"], "no venue"),
        ([GOOD, "--skip-rule", "grammar"], "no rule"),
        ([GOOD, "--titles", "titles.csv"], "no TITLE"),
        (["titles.csv"], "--titles"),
        (["--titles", "absent.csv"], "absent.csv"),
        ([GOOD, "--source", "titles.csv"], "abstract"),
    ],
)
def test_wrong_usage_names_the_cause(run, tmp_path, arguments, cause):
    (tmp_path / "titles.csv").write_text(f"id,title\n1,{GOOD}\n")
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_table_needs_no_abstracts(run, tmp_path):
    (tmp_path / "papers.csv").write_text(f"id;Working name;year\na;{GOOD};2020\nb;;2021\nc;{BAD};2022\n")
    arguments = "--titles", "papers.csv", "--column", "title=Working name"
    status, out, _ = run(*arguments, "--json")
    assert status == 1
    assert [(each["id"], each["error"] is None) for each in records(out)] == [("a", True), ("b", False), ("c", True)]

    status, out, err = run(*arguments, "-o", "checked.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "checked.csv").read_text("utf-8-sig"))))
    assert (status, out) == (1, "")
    assert [row["year"] for row in rows] == ["2020", "2021", "2022"]
    assert "CO2" in rows[2]["violations"]
    assert "1 of 2 titles pass" in err


def test_another_file_is_replaced_only_when_asked(run, tmp_path):
    (tmp_path / "papers.csv").write_text(f"id,title\n1,{GOOD}\n")
    (tmp_path / "notes.csv").write_text("mine")
    assert run("--titles", "papers.csv", "-o", "notes.csv")[0] == 2
    assert (tmp_path / "notes.csv").read_text() == "mine"
    assert run("--titles", "papers.csv", "-o", "notes.csv", "--overwrite")[0] == 0
    assert GOOD in (tmp_path / "notes.csv").read_text()


def test_a_source_adds_the_rankers_view(run, tmp_path):
    (tmp_path / "paper.md").write_text(f"# {BAD}\n\n## Abstract\n\n{ABSTRACT}\n")
    status, out, _ = run("--source", "paper.md", "--model", "small", "--json")
    [own] = records(out)
    assert (status, own["title"]) == (1, BAD)
    assert own["score"] == pytest.approx(own["ranker_probability"] * 5 / 6, abs=1e-5)
