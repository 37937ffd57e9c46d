import subprocess
import sys

import pytest

from titlesmith.cli.commands import NAMES

HEAVY = {"pydantic", "numpy", "tokenizers", "onnxruntime", "torch", "ray", "fastapi", "markdown_it", "pygments", "ftfy"}
RUN = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from titlesmith.cli import main; main()"
TITLE = "Otters hold hands while they sleep"


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], "titlesmith.style"),
        (["check", TITLE], "titlesmith.cli.suggest"),
        (["check", TITLE, "--json", "--venue", "nature"], "titlesmith.readers"),
    ],
)
def test_help_and_check_import_nothing_heavy(arguments, unneeded):
    done = subprocess.run([sys.executable, "-c", RUN, *arguments], capture_output=True, encoding="utf-8", check=True)
    modules = set(done.stdout.splitlines()[-1].split())
    assert "titlesmith.cli.check" in modules
    assert not modules & {*HEAVY, unneeded}


def test_help_lists_every_command_and_a_slip_gets_a_hint(command):
    listed = command("--help").stdout
    assert all(f" {name} " in listed and "Usage" in command(name, "-h").stdout for name in NAMES)
    assert "Did you mean 'check'" in command("chek", ok=False).stderr


@pytest.mark.parametrize("arguments", [["check", TITLE, "--max-words", "ten"], ["suggest", "-", "--engine", "spark"]])
def test_values_that_are_not_text_are_still_checked(command, arguments):
    refused = command(*arguments, ok=False)
    assert (refused.exit_code, "Invalid value" in refused.stderr) == (2, True)
