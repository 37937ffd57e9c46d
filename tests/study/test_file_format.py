"""Studies run for months, so every release must open the files of the releases before it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from titlesmith.study.form import Form
from titlesmith.study.server import create_app
from titlesmith.study.store import Study


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def thaw(name, folder):
    execute(folder / "old.db", (Path(__file__).parent / "frozen" / name).read_text(encoding="utf-8"))
    return Study(folder / "old.db")


def test_a_best_second_worst_study_of_version_1_goes_on(tmp_path, report):
    study = thaw("v1-best-second-worst.sql", tmp_path)
    assert report(study.path)["strong_candidates"] == {"1": [1], "2": [3]}
    # A page that was open during the upgrade must still mean the same titles by its letters.
    assert Form(study, "rater-1", "1").filled(study.judgements("rater-1")) == {"best": "C", "second": "D", "worst": "A"}
    client = TestClient(create_app(study), base_url="http://127.0.0.1")
    assert "Abstract 2 of 2" in client.get("/rate/link-of-rater-1").text
    client.post("/rate/link-of-rater-1?page=2", data={"best": "A", "second": "B", "worst": "C"})
    assert report(study.path)["unfinished_raters"] == {}


def test_a_seven_point_study_of_version_1_goes_on(tmp_path, report):
    study = thaw("v1-seven-point.sql", tmp_path)
    found = report(study.path)
    assert found["comparisons"]["generated"]["fluency"]["scaled"] == 1.5
    assert (found["fields"], found["unfinished_raters"]) == ({"Ecology": 1}, {"rater-1": 1, "rater-2": 0})
    client = TestClient(create_app(study), base_url="http://127.0.0.1")
    assert "Abstract 2 of 2" in client.get("/rate/link-of-rater-1").text


@pytest.mark.parametrize(
    ("script", "message"),
    [("PRAGMA user_version = 999", "Upgrade Titlesmith"), ("PRAGMA application_id = 0", "not a study")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(run, tmp_path, script, message):
    path = thaw("v1-seven-point.sql", tmp_path).path
    execute(path, script)
    before = path.read_bytes()
    assert message in run("serve", path, status=2).err
    assert path.read_bytes() == before


def test_a_damaged_missing_or_unanswered_study_is_explained(create, run):
    path = create().path
    assert "no judgements" in run("report", path, status=2).err
    path.write_bytes(path.read_bytes()[:5000])
    assert "malformed" in run("report", path, status=2).err
    assert "No such file" in run("report", "absent.db", status=2).err
