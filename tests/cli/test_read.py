import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from titlesmith.cli import app
from titlesmith.cli.read import parse_columns
from titlesmith.errors import TitlesmithError

BEES = "We followed 13 colonies of bees for two summers."


def run(*arguments, input=None):
    return CliRunner().invoke(app, ["read", *arguments], input=input)


def test_json_has_a_line_for_each_record_and_a_failure_is_status_1():
    result = run("-", "--json", input=json.dumps({"id": "a", "abstract": BEES, "categories": "q-bio.PE"}) + "\n{oops\n")
    good, bad = map(json.loads, result.stdout.splitlines())
    assert good == {"id": "a", "title": None, "abstract": BEES, "domain": ["q-bio.PE"], "warnings": [], "error": None}
    assert (bad["abstract"], result.exit_code) == (None, 1)
    assert "1 without" in result.stderr


def test_the_title_and_both_ends_of_the_abstract_are_shown_as_text():
    abstract = f"First words. {BEES * 3} Hidden middle. {BEES * 3} Last."
    result = run("-", "--column", "Body", input=f"Title,Body\n[red]Bees\x1b[2J,{abstract}\n")
    assert result.exit_code == 0
    assert all(text in result.stdout for text in ("[red]Bees", "First words.", "Last."))
    assert not any(text in result.stdout for text in ("Hidden", "\x1b"))


@pytest.mark.parametrize("text", [BEES, f"\\documentclass{{article}}\\begin{{abstract}}{BEES}\\end{{abstract}}"])
def test_a_manuscript_on_standard_input(text):
    assert json.loads(run("-", "--json", input=text).stdout)["abstract"] == BEES


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("TO DO", "placeholder")])
def test_nothing_usable_is_status_2_with_the_cause(text, cause):
    command = [sys.executable, "-c", "from titlesmith.cli import main; main()", "read", "-"]
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    assert result.returncode == 2
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_columns_are_parsed():
    assert parse_columns(["Summary", "Title = a=b"]) == {"abstract": "Summary", "title": "a=b"}
    for wrong in (["title="], ["One", "abstract=Two"]):
        with pytest.raises(TitlesmithError, match="--column"):
            parse_columns(wrong)
