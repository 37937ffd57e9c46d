"""What is measured of the titles for a set of papers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from titlesmith.evaluation.rouge import MEASURES, METRICS, rouge1, rouge_table, with_interval
from titlesmith.evaluation.system import Shown
from titlesmith.notation import to_plain, to_unicode
from titlesmith.paper import Paper

Findings = dict[str, Any]


def rouge_findings(papers: Sequence[Paper], titles: Sequence[str]) -> Findings:
    """Every ROUGE measure with its interval, overall and for each field (the archive of the first category)."""
    table = rouge_table([paper.title or "" for paper in papers], titles)
    fields = defaultdict(list)
    for index, paper in enumerate(papers):
        fields[paper.domain[0].partition(".")[0] if paper.domain else "none"].append(index)
    return {
        **summary(table),
        "words": round(float(np.mean([len(title.split()) for title in titles])), 1),
        "by_field": {field: summary(table[rows]) for field, rows in sorted(fields.items())},
    }


def summary(table: np.ndarray) -> Findings:
    return {"papers": len(table)} | {
        metric: {measure: with_interval(table[:, row, column]) for column, measure in enumerate(MEASURES)}
        for row, metric in enumerate(METRICS)
    }


def gain(papers: Sequence[Paper], titles: Sequence[str], others: Sequence[str]) -> Findings:
    """The difference in ROUGE-1 F, paired by paper."""
    both = zip(papers, titles, others, strict=True)
    return with_interval([100 * (rouge1(p.title or "", a) - rouge1(p.title or "", b)) for p, a, b in both])


def shown_findings(papers: Sequence[Paper], shown: Shown) -> Findings:
    lists = [[suggestion.title for suggestion in suggestions] for suggestions in shown]
    both = list(zip(papers, lists, strict=True))
    best = [max((rouge1(paper.title or "", title) for title in titles), default=0) for paper, titles in both]
    alike = [fmean(rouge1(*pair) for pair in combinations(titles, 2)) for titles in lists if len(titles) > 1]
    inventions = [title for paper, titles in both for title in titles if _invents(title, paper.abstract or "")]
    count = sum(map(len, lists))
    return {
        "titles": count,
        "papers_with_no_title": lists.count([]),
        "best_rouge1": with_interval(100 * np.array(best)),
        "rouge1_between": with_interval(100 * np.array(alike or [0])),
        "invented_percent": percent(len(inventions), count),
        "invented": inventions[:20],
    }


def rule_changes(by_ranker: Shown, combined: Shown) -> Findings:
    """Callegari et al. 4.1: how often the rules change the first choice, and which rule the loser alone broke."""
    changes = [(a[0], b[0]) for a, b in zip(by_ranker, combined, strict=True) if a and a[0].title != b[0].title]
    by_rule = Counter(
        rule for lost, won in changes for rule in {v.rule for v in lost.violations} - {v.rule for v in won.violations}
    )
    return {"papers": len(combined), "changed": len(changes), "by_rule": dict(sorted(by_rule.items()))}


def percent(count: int, total: int) -> float:
    return round(100 * count / max(1, total), 2)


def _invents(title: str, abstract: str) -> bool:
    """A number or an acronym that the abstract lacks. It shares no rule with the filter whose work it checks."""
    plain, source = to_plain(title), to_plain(to_unicode(abstract))
    number = r"\d+(?:\.\d+)?"
    if set(re.findall(number, plain)) - set(re.findall(number, source)):
        return True
    return any(acronym.lower() not in source.lower() for acronym in re.findall(r"[A-Z]{2,}", plain))
