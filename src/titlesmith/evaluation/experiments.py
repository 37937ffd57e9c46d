"""The experiments that title the papers a second time."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_curve

from titlesmith.domains import group_of
from titlesmith.errors import TitlesmithError
from titlesmith.evaluation.measures import Findings, gain, percent, rule_changes, summary
from titlesmith.evaluation.rouge import rouge_table, with_interval
from titlesmith.evaluation.system import System, first_titles
from titlesmith.generation.corpus_pools import CorpusPools
from titlesmith.generation.decoding import FIVE_SAMPLES
from titlesmith.options import Options
from titlesmith.paper import Paper
from titlesmith.style import PRESETS

log = logging.getLogger(__name__)

_CURVE_POINTS = 200


def untuned(system: System, papers: Sequence[Paper]) -> Findings | None:
    """The checkpoint before tuning, its first of five beams unfiltered, beside the tuned model on the same papers."""
    try:
        pools = CorpusPools(system.generator.untuned(), *system.where)(papers, Options(n=1))
        titles = [pool.evidence[0].title if pool.evidence else "" for pool in pools]
    except TitlesmithError as error:  # a fully tuned model outlives its base, which may be gone or unconvertible
        log.warning("The untuned checkpoint of %s is left out. %s", system.name, error)
        return None
    return _rouge(papers, titles) | {"gain_from_tuning": gain(papers, _first(system, papers), titles)}


def tags(system: System, papers: Sequence[Paper]) -> Findings | None:
    """The generator's first title with the paper's own tag, with none, and with one from another field."""
    tagged = [paper for paper in papers if paper.domain]
    if not tagged or system.generator.manifest.settings["text_format"]["tag"] == "none":
        return None
    own = _first(system, tagged)
    findings = {"own": _rouge(tagged, own)}
    others = [replace(p, domain=("astro-ph.GA" if group_of(p.domain[0]) == "cs" else "cs.CL",)) for p in tagged]
    for name, retagged in ("none", [replace(paper, domain=()) for paper in tagged]), ("other", others):
        titles = _first(system, retagged)
        changed = percent(sum(a != b for a, b in zip(own, titles, strict=True)), len(own))
        findings[name] = _rouge(tagged, titles) | {"changed_percent": changed, "gain": gain(tagged, titles, own)}
    return findings


def samples(system: System, papers: Sequence[Paper]) -> Findings | None:
    """Callegari et al., Table 2 and Figure 2: five plain samples, under the paper's reading of the rules."""
    options = Options(n=1, limits=PRESETS["callegari"])
    rows: dict[str, list[np.ndarray]] = {"one_sample": [], "ranker": [], "combined": [], "oracle": []}
    labels, probabilities, by_ranker, combined = [], [], [], []
    for paper, pool in zip(papers, system.pools(papers, options, FIVE_SAMPLES), strict=True):
        titles = [options.present(candidate.title, pool.source, pool.source) for candidate in pool.evidence]
        if not titles:
            continue
        judged = system.judge(titles, pool, options)
        table = rouge_table([paper.title or ""] * len(titles), titles)
        rouge1 = table[:, 0, -1]
        chosen = {
            "ranker": np.argmax([each.ranker_probability for each in judged]),
            "combined": np.argmax([each.score for each in judged]),
            "oracle": rouge1.argmax(),
        }
        rows["one_sample"].append(table.mean(0))  # what one sample scores on average, with less noise than any one
        for name, index in chosen.items():
            rows[name].append(table[index])
        by_ranker.append([judged[chosen["ranker"]]])
        combined.append([judged[chosen["combined"]]])
        if rouge1.max() > rouge1.min():
            labels += [1, 0]
            probabilities += [judged[index].ranker_probability for index in (rouge1.argmax(), rouge1.argmin())]
    if not labels:
        return None
    precision, recall, _ = precision_recall_curve(labels, probabilities)
    step = max(1, len(recall) // _CURVE_POINTS)
    return {name: summary(np.array(tables)) for name, tables in rows.items()} | {
        "gain_from_ranker": with_interval((np.array(rows["ranker"]) - np.array(rows["one_sample"]))[:, 0, -1]),
        "rule_changes": rule_changes(by_ranker, combined),
        "precision_recall": {
            "area": round(float(average_precision_score(labels, probabilities)), 3),
            "precision": precision[::step].round(4).tolist(),
            "recall": recall[::step].round(4).tolist(),
        },
    }


def constraints(system: System, papers: Sequence[Paper]) -> Findings:
    """How many papers still get a choice of titles with `--max-chars 75 --avoid model`."""
    shown = system.orders(papers, Options(max_chars=75, avoid="model"))["combined"]
    enough = percent(sum(len(titles) >= 3 for titles in shown), len(papers))
    return _rouge(papers, first_titles(shown)) | {"three_or_more_percent": enough}


def _first(system: System, papers: Sequence[Paper]) -> list[str]:
    return first_titles(system.orders(papers, Options(n=1, rank_by="generator"))["generator"])


def _rouge(papers: Sequence[Paper], titles: Sequence[str]) -> Findings:
    return summary(rouge_table([paper.title or "" for paper in papers], titles))
