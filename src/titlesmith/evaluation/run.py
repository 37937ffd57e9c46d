"""An evaluation: each model on the test papers, beside the baselines. The findings are plain JSON."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from titlesmith.evaluation import experiments
from titlesmith.evaluation.judged import against_their_systems, agreement_with_people, read_judged
from titlesmith.evaluation.measures import Findings, gain, rouge_findings, rule_changes, shown_findings
from titlesmith.evaluation.system import ORDERS, System, first_titles
from titlesmith.paper import Paper

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Plan:
    folder: Path
    ranker: str | None
    experiments: Sequence[str]
    experiment_papers: int
    judged: Path | None
    device: str
    threads: int | None


def run_evaluation(papers: Sequence[Paper], models: Sequence[str], plan: Plan) -> Findings:
    systems = [System(name, plan.ranker, plan.folder, plan.device, plan.threads) for name in dict.fromkeys(models)]
    judged = read_judged(plan.judged) if plan.judged else []
    first_sentences = [re.split(r"(?<=[.?!]) (?=[A-Z])", paper.abstract or "", maxsplit=1)[0] for paper in papers]
    findings: Findings = {
        "format_version": FORMAT_VERSION,
        "papers": len(papers),
        "first_sentence": rouge_findings(papers, first_sentences),
        "models": {},
    }
    titles: list[dict[str, Any]] = [{"id": paper.id, "title": paper.title, "models": {}} for paper in papers]
    for system in systems:
        log.info("Titling %d papers with %s.", len(papers), system.name)
        orders = system.orders(papers)
        first = {order: first_titles(orders[order]) for order in ORDERS}
        seen = system.generator.papers_seen() | system.ranker_folder.papers_seen()
        found = {
            "base_model": system.generator.manifest.base_model,
            "training": system.generator.manifest.training,
            "test_papers_seen_in_training": sum(paper.id in seen for paper in papers),
            **{order: rouge_findings(papers, first[order]) for order in ORDERS},
            "gain_over_generator": {order: gain(papers, first[order], first["generator"]) for order in ORDERS[1:]},
            "shown": shown_findings(papers, orders["combined"]),
            "rule_changes": rule_changes(orders["ranker"], orders["combined"]),
        }
        for name in plan.experiments:
            log.info("Running the '%s' experiment for %s.", name, system.name)
            found[name] = getattr(experiments, name)(system, papers[: plan.experiment_papers])
        if judged:
            found["judged"] = agreement_with_people(system, judged) | {"systems": against_their_systems(system, judged)}
        findings["models"][system.name] = found
        for row, shown in zip(titles, orders["combined"], strict=True):
            row["models"][system.name] = [suggestion.title for suggestion in shown]
        system.unload()
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in titles)
    (plan.folder / "titles.jsonl").write_text("".join(lines), encoding="utf-8")
    return findings
