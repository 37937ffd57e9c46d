import json
import sys

import pytest

from titlesmith.cli import main

ANIMALS = [
    "Otter",
    "Heron",
    "Badger",
    "Salmon",
    "Beaver",
    "Marten",
    "Plover",
    "Lynx",
    "Stoat",
    "Curlew",
    "Newt",
    "Vole",
]


def suggested(animal):
    """What `suggest --json` writes. Ranker × rules chooses title 1, the ranker 3 and the oracle 4."""
    titles = [
        (f"Cold Water Shortens {animal} Foraging", 0.7, 0.7),
        (f"Tracking the {animal} Through Two Winters", 0.6, 0.6),
        (f"Does the {animal} Mind the Cold?", 0.8, 0.53),
        (f"Winter Foraging of the {animal} in Rivers", 0.5, 0.5),
        (f"Energy Budgets from {animal} Tags", 0.2, 0.2),
    ]
    return {
        "id": f"paper-{animal.lower()}",
        "title": f"winter foraging of the {animal.lower()} in upland rivers.",
        "abstract": f"We followed the {animal.lower()} along three upland rivers for two winters, with tags that "
        "record depth, heart rate and exhaled CO$_2$. Foraging bouts were shorter in colder water, and they made up "
        "for it by feeding more often. Daily energy use rose by a fifth between October and January. These results "
        "suggest that winter food supply, more than shelter, limits how many animals a river can hold.",
        "domain": [],
        "warnings": [],
        "error": None,
        "suggestions": [
            {"title": title, "ranker_probability": ranker, "score": score, "violations": []}
            for title, ranker, score in titles
        ],
        "current": None,
    }


@pytest.fixture
def records():
    return [suggested(animal) for animal in ANIMALS]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run `titlesmith study ...` in a scratch folder, check its exit status, and give what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["titlesmith", "study", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert (stop.value.code or 0) == status, printed.err
        return printed

    return run


@pytest.fixture
def create(run, records, tmp_path):
    """Make a study of `records`, as they stand when it is called."""
    from titlesmith.study.store import Study

    def create(*options, name="study.db", seed=7):
        (tmp_path / "titled.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        run("create", "titled.jsonl", "-o", name, "--seed", seed, *options)
        return Study(tmp_path / name)

    return create


@pytest.fixture
def report(run, tmp_path):
    """The JSON report of a study, or of a table given as text or bytes."""

    def report(source):
        if isinstance(source, str | bytes):
            (tmp_path / "table.csv").write_bytes(source.encode() if isinstance(source, str) else source)
            source = tmp_path / "table.csv"
        return json.loads(run("report", source, "--json").out, parse_constant=pytest.fail)

    return report
