"""Each rule's precision and recall on 300 real titles.

    python benchmarks/rules.py ../shared/data [--mistakes]

rule_labels.csv lists the rules that each title breaks. The titles are the first 200 of arxiv/test.jsonl.xz and the
first 100 of biomedical.jsonl. They are model-labelled, by reading them before the rules had been run on them.
"""

import argparse
import csv
import json
from pathlib import Path

from xopen import xopen

from titlesmith.style import RULES, check


def read_titles(data: Path) -> dict[str, str]:
    titles = {}
    for name in "arxiv/test.jsonl.xz", "biomedical.jsonl":
        with xopen(data / name, encoding="utf-8", threads=0) as lines:
            titles |= {paper["id"]: " ".join(paper["title"].split()) for paper in map(json.loads, lines)}
    return titles


def share(part: set[str], whole: set[str]) -> str:
    return f"{len(part) / len(whole):.2f} ({len(part)}/{len(whole)})" if whole else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder with arxiv/ and biomedical.jsonl")
    parser.add_argument("--mistakes", action="store_true", help="list the titles on which a rule and its label differ")
    arguments = parser.parse_args()

    titles = read_titles(arguments.data)
    with (Path(__file__).parent / "rule_labels.csv").open(encoding="utf-8") as file:
        labels = {row["id"]: row["broken"].split() for row in csv.DictReader(file)}
    found = {key: {violation.rule for violation in check(titles[key]).violations} for key in labels}

    print(f"{len(labels)} titles\n{'rule':<18}{'precision':<16}recall")
    for rule in RULES:
        broken, flagged = ({key for key in labels if rule in rules[key]} for rules in (labels, found))
        print(f"{rule:<18}{share(broken & flagged, flagged):<16}{share(broken & flagged, broken)}")
        for key in sorted(broken ^ flagged) if arguments.mistakes else []:
            print(f"    {'missed' if key in broken else 'wrongly flagged'}: {titles[key]}")


if __name__ == "__main__":
    main()
