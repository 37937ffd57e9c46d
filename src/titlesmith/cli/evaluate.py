"""`titlesmith evaluate`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from titlesmith.cli.console import err, out, print_json
from titlesmith.cli.options import Device, Json, Ranker, Threads
from titlesmith.errors import needs_extra


class Experiment(StrEnum):
    untuned = "untuned"
    tags = "tags"
    samples = "samples"
    constraints = "constraints"


def evaluate(
    test: Annotated[Path, typer.Argument(help="Papers with abstracts and their real titles.")],
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME_OR_FOLDER", help="Repeat it to set models side by side.")
    ] = None,
    ranker: Ranker = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder for the report and the titles. A rerun resumes.")
    ] = Path("evaluation"),
    limit: Annotated[int | None, typer.Option(min=1, help="Use only the first N papers.")] = None,
    experiment_limit: Annotated[
        int, typer.Option(min=0, help="Papers for the experiments, each of which titles them again. 0 runs none.")
    ] = 400,
    skip: Annotated[list[Experiment] | None, typer.Option(help="An experiment to leave out. Repeatable.")] = None,
    judged: Annotated[
        Path | None, typer.Option(help="Titles with people's best-worst scores, to compare our score with.")
    ] = None,
    as_json: Json = False,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """ROUGE for one or more models beside baselines, and both papers' experiments, as HTML and JSON."""
    with needs_extra("evaluate"):
        from titlesmith.evaluation.page import render_report
        from titlesmith.evaluation.report import main_table, report_blocks
        from titlesmith.evaluation.run import Plan, run_evaluation
    from rich.table import Table

    from titlesmith.corpus.load import titled_papers

    experiments = [each.value for each in Experiment if each not in (skip or ()) and experiment_limit]
    plan = Plan(output, ranker, experiments, experiment_limit, judged, device, threads)
    findings = {"test_set": test.name, **run_evaluation(titled_papers(test, limit), model or ["base"], plan)}
    (output / "report.json").write_text(json.dumps(findings, indent=1), encoding="utf-8")
    (output / "report.html").write_text(render_report(f"Titles for {test.name}", report_blocks(findings)), "utf-8")
    if as_json:
        print_json(findings)
    else:
        summary = main_table(findings)
        table = Table(*summary.header, box=None)
        for row in summary.rows:
            table.add_row(*map(str, row))
        out.print(table)
    err.print(f"The whole report is {output / 'report.html'}")
