import csv
import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook

from titlesmith.batch import run_batch

SCRIPT = Path(__file__).with_name("scripted_batch.py")


@pytest.fixture(scope="session")
def scripted():
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)), path=SCRIPT)


@pytest.fixture(scope="session")
def batch(scripted):
    """Run a batch over some papers, or over that many scripted ones."""

    def run(output, papers=10, title=scripted.title, **arguments):
        papers = scripted.make_papers(papers) if isinstance(papers, int) else papers
        return run_batch(papers, title, output, **{"source": None, "options": {}, "n": 2, **arguments})

    return run


@pytest.fixture(scope="session")
def rows_of():
    def read(path):
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        if path.suffix == ".csv":
            with path.open(encoding="utf-8-sig", newline="") as file:
                return list(csv.DictReader(file))
        header, *rows = load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]

    return read


@pytest.fixture(params=["jsonl", "csv", "xlsx"])
def output(request, tmp_path):
    return tmp_path / f"titles.{request.param}"
