import csv
import json
import shutil
import subprocess
import sys

import pytest

from titlesmith.models.folder import BUNDLED

BEES = "We followed 13 honey bee colonies in city gardens. Winter survival was higher where ivy flowered late."
SMALL = ("--model", "small")


def test_json_has_a_line_for_each_record_and_a_failure_is_status_1(command):
    records = [
        {"id": "a", "abstract": "TO DO"},
        {"id": "b", "title": "Bees", "abstract": BEES, "categories": "q-bio.PE"},
    ]
    result = command("suggest", "-", "--json", "-n", 2, *SMALL, input="\n".join(map(json.dumps, records)), ok=False)
    failed, titled = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert (failed["suggestions"], "placeholder" in failed["error"]) == ([], True)
    assert list(titled) == ["id", "title", "abstract", "domain", "warnings", "error", "suggestions", "current"]
    assert [len(titled["suggestions"]), titled["current"]["violations"][0]["rule"]] == [2, "length"]
    assert set(titled["current"]) == {"title", "score", "ranker_probability", "linguistic_score", "violations"}


@pytest.mark.parametrize("categories", ["", "cs.cl bees"])
def test_a_refused_record_reads_the_same_before_and_after_the_model_is_loaded(command, categories):
    """A resumed batch can start at any record."""
    refused = {"abstract": "TO DO", "categories": categories}
    records = [refused | {"id": "a"}, {"id": "b", "abstract": BEES}, refused | {"id": "c"}]
    lines = "\n".join(map(json.dumps, records))
    result = command("suggest", "-", "--json", "--domain", "q-bio.PE", *SMALL, input=lines, ok=False)
    before, _, after = map(json.loads, result.stdout.splitlines())
    assert before | {"id": "c"} == after
    assert (before["domain"], len(before["warnings"])) == ((["cs.CL"], 1) if categories else (["q-bio.PE"], 0))


def test_the_terminal_shows_what_was_read_and_the_reasons(command):
    shown = command("suggest", "-", *SMALL, input=f"Title: A Comparison of Bees in Spain\nAbstract: {BEES}").stdout
    assert all(text in shown for text in ("We followed 13", "yours", "geography (Spain)", "fit 0."))


def test_a_table_is_written_once_and_other_options_are_noticed(command, tmp_path):
    (tmp_path / "in.csv").write_text(f'Editor;Abstract\nJo;"{BEES}"\n', encoding="utf-8")
    arguments = ("suggest", tmp_path / "in.csv", "-o", tmp_path / "out.csv", *SMALL)
    command(*arguments)
    [row] = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row["Editor"] == "Jo" and any("Bee" in cell for cell in row.values())
    assert "1 were done in an earlier run" in command(*arguments).stderr
    assert "changed: max_words" in str(command(*arguments, "--max-words", 6, ok=False).exception)


def test_a_batch_outlives_an_upgrade_of_the_bundled_models(command, tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text(f'Abstract\n"{BEES}"\n', encoding="utf-8")
    arguments = ("suggest", tmp_path / "in.csv", "-o", tmp_path / "out.csv")
    command(*arguments, *SMALL)
    for name in "small", "ranker":
        shutil.copytree(BUNDLED / name, tmp_path / "later" / name)
    (tmp_path / "later/small/adapter_model.safetensors").write_text("better weights")
    monkeypatch.setattr("titlesmith.models.folder.BUNDLED", tmp_path / "later")
    assert "1 were done in an earlier run" in command(*arguments, *SMALL).stderr
    assert "changed: model" in str(command(*arguments, "--model", BUNDLED / "small", ok=False).exception)


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        ([], "", "empty"),
        (["--domain", "machine learning"], BEES, "cs.LG (Machine Learning)"),
        (["--model", "huge"], BEES, "base, large, small"),
        (["--device", "tpu"], BEES, "Unknown device"),
        (["--from", "conclusion"], BEES, "onclusion"),
    ],
)
def test_nothing_usable_is_status_2_with_the_cause(titler, arguments, text, cause):
    line = [sys.executable, "-m", "titlesmith", "suggest", "-", *SMALL, *arguments]
    done = subprocess.run(line, input=text, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr
