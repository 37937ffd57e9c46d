"""The package as users get it: outside the checkout, with no extras."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*line, cwd, check=True):
    return subprocess.run(line, cwd=cwd, check=check, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", ".", cwd=folder)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_suggests_without_torch_and_names_a_missing_extra(environment, origin, corpus):
    pip, titlesmith = environment / "bin/pip", environment / "bin/titlesmith"
    if origin == "wheel":
        run(pip, "wheel", "--no-deps", ROOT, cwd=environment)
    elif not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    run(pip, "uninstall", "--yes", "titlesmith", cwd=environment)
    package = next(environment.glob("*.whl")) if origin == "wheel" else f"git+{ROOT.as_uri()}"
    run(pip, "install", "--no-compile", package, cwd=environment)
    assert "torch" not in run(pip, "list", cwd=environment).stdout

    answer = run(titlesmith, "suggest", ROOT / "examples/abstract.txt", "--model", "small", "--json", cwd=environment)
    assert len(json.loads(answer.stdout)["suggestions"]) == 5
    for extra, line in ("train", ["train", "generator", corpus, "-o", "out"]), ("evaluate", ["evaluate", corpus]):
        refused = run(titlesmith, *line, cwd=environment, check=False)
        assert (refused.returncode, f'pip install ".[{extra}]"' in refused.stderr) == (2, True)
