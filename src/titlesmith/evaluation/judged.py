"""Other systems' titles, judged by people: whether our score orders them alike, and how our own titles compare."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.evaluation.measures import Findings, gain, percent, summary
from titlesmith.evaluation.rouge import rouge_table
from titlesmith.evaluation.system import System, first_titles
from titlesmith.options import Options
from titlesmith.paper import Paper
from titlesmith.readers import read

_CLEAR_DIFFERENCE = 0.5
Judged = tuple[Paper, list[tuple[str, float]]]


def read_judged(path: Path) -> list[Judged]:
    """JSON Lines with an `abstract` and `judged`: a list of `title` and `bws`, the best-worst score."""
    try:
        return [
            (paper, [(str(each["title"]), float(each["bws"])) for each in paper.columns["judged"]])
            for paper in read(path)
            if not paper.error
        ]
    except (KeyError, TypeError) as error:
        raise TitlesmithError(f"Each record of {path} needs `judged`, a list of `title` and `bws`.") from error


def agreement_with_people(system: System, items: Sequence[Judged]) -> Findings:
    """Of the pairs that people clearly told apart, the share that each signal orders their way. A tie counts half."""
    options, pairs = Options(n=1), 0
    halves = dict.fromkeys(("score", "ranker_probability", "linguistic_score"), 0)
    for (_, judged), pool in zip(items, system.pools([paper for paper, _ in items], options), strict=True):
        ours = system.judge([title for title, _ in judged], pool, options)
        for (first, (_, first_bws)), (second, (_, second_bws)) in combinations(zip(ours, judged, strict=True), 2):
            if round(abs(first_bws - second_bws), 6) >= _CLEAR_DIFFERENCE:
                pairs += 1
                for signal in halves:
                    lean = (getattr(first, signal) - getattr(second, signal)) * (first_bws - second_bws)
                    halves[signal] += (lean > 0) + (lean >= 0)
    return {"pairs": pairs} | {f"{signal}_percent": percent(count, 2 * pairs) for signal, count in halves.items()}


def against_their_systems(system: System, items: Sequence[Judged]) -> Findings:
    """For each `system` that the judged titles name: its ROUGE, and ours on the same papers."""
    papers = [paper for paper, _ in items if paper.title]
    rows = defaultdict(list)
    for paper, ours in zip(papers, first_titles(system.orders(papers)["combined"]), strict=True):
        for each in paper.columns["judged"]:
            if each.get("system"):
                rows[str(each["system"])].append((paper, ours, str(each["title"])))
    findings = {}
    for name, found in sorted(rows.items()):
        shared, our_titles, their_titles = zip(*found, strict=True)
        real = [paper.title for paper in shared]
        findings[name] = {
            "theirs": summary(rouge_table(real, their_titles)),
            "ours": summary(rouge_table(real, our_titles)),
            "gain": gain(shared, our_titles, their_titles),
        }
    return findings
