from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["browser_fixture", "tiny_models"]

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's papers and files, which is no part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def titler():
    """The bundled `small` model: the same code as `base`, at a third of the time."""
    from titlesmith import Titler

    return Titler.load("small")


@pytest.fixture(scope="session")
def corpus():
    """Eight short papers, written for these tests."""
    return Path(__file__).parent / "papers.jsonl"


@pytest.fixture(scope="session")
def command():
    """Runs `titlesmith` in this process. Errors for the user come back as `.exception`."""
    from typer.testing import CliRunner

    from titlesmith.cli import app

    def run(*arguments, input=None, ok=True):
        result = CliRunner().invoke(app, list(map(str, arguments)), input=input, catch_exceptions=not ok)
        assert result.exit_code == 0 or not ok, result.output
        return result

    return run
