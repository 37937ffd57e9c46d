"""`titlesmith suggest`."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from titlesmith.cli.console import err, out, print_json, progress
from titlesmith.cli.options import Device, Json, Model, Ranker, Threads
from titlesmith.cli.papers import report_problems
from titlesmith.cli.read import Columns, parse_columns
from titlesmith.cli.results import show_result
from titlesmith.cli.rule_options import Config, Preset, SkipRules, build_limits
from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper, Result

Titling = Callable[[Iterable[Paper]], Iterator[Result]]
_COUNTED_AHEAD = 2000


def _option(*names: str, panel: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel)


def suggest(
    source: Annotated[str, typer.Argument(help="A manuscript, an export, a table, a folder, or - for standard input.")],
    domain: Annotated[
        list[str] | None,
        typer.Option(metavar="cs.CL", help="An arXiv category, for papers that have none. Repeatable."),
    ] = None,
    n: Annotated[int, typer.Option("-n", help="How many titles, up to 20.")] = 5,
    part: Annotated[
        str, typer.Option("--from", metavar="abstract|conclusion|both|full", help="What to read.")
    ] = "abstract",
    column: Columns = None,
    max_words: Annotated[int | None, _option(panel="Constraints", help="No title is longer.")] = None,
    max_chars: Annotated[int | None, _option(panel="Constraints", help="No title is longer.")] = None,
    require: Annotated[
        list[str] | None, _option(panel="Constraints", metavar="TERM", help="Every title has it.")
    ] = None,
    avoid: Annotated[list[str] | None, _option(panel="Constraints", metavar="TERM", help="No title has it.")] = None,
    form: Annotated[
        str | None, _option(panel="Constraints", help="short, long, subtitle, statement or question.")
    ] = None,
    venue: Annotated[str | None, _option(panel="Constraints", help="Its limits and casing: nature, acl, ...")] = None,
    case: Annotated[
        str | None, _option(panel="Output", metavar="title|sentence", help="Title case by default.")
    ] = None,
    math: Annotated[str | None, _option(panel="Output", metavar="unicode|tex", help="Unicode by default.")] = None,
    output: Annotated[
        Path | None, _option("--output", "-o", panel="Output", help="Write .jsonl, .csv or .xlsx. A rerun resumes.")
    ] = None,
    overwrite: Annotated[bool, _option("--overwrite", panel="Output", help="Let -o replace another file.")] = False,
    as_json: Json = False,
    rank_by: Annotated[
        str, typer.Option(metavar="combined|ranker|generator", help="What orders the titles.")
    ] = "combined",
    config: Config = None,
    preset: Preset = None,
    skip_rule: SkipRules = None,
    model: Model = "base",
    ranker: Ranker = None,
    device: Device = "auto",
    threads: Threads = None,
    engine: Annotated[
        Literal["local", "ray"], typer.Option(help="This process, or Ray: on this machine or on a cluster.")
    ] = "local",
    ray_address: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT|auto", help="A running cluster, for --engine ray. By default, RAY_ADDRESS."),
    ] = None,
) -> None:
    """Ranked titles for each paper in SOURCE."""
    from titlesmith.domains import parse_domain, tagged
    from titlesmith.models.convert import fingerprint
    from titlesmith.models.folder import open_models
    from titlesmith.options import Options
    from titlesmith.readers import read

    limits = build_limits(config, preset, skip_rule)
    options: dict[str, Any] = {
        "n": n, "max_words": max_words, "max_chars": max_chars, "require": require or [], "avoid": avoid or [],
        "form": form, "rank_by": rank_by, "venue": venue, "case": case, "math": math, "part": part, "limits": limits,
    }  # fmt: skip
    # Whatever can be refused is refused before a model is downloaded.
    Options(**options)
    if ray_address and engine != "ray":
        raise TitlesmithError("--ray-address is for --engine ray. Add that, or leave the address out.")
    tag, folders, papers = parse_domain(domain), open_models(model, ranker), read(source, parse_columns(column))

    def title(papers: Iterable[Paper]) -> Iterator[Result]:
        """No model is loaded until a record needs it."""
        papers = iter(papers)
        for paper in papers:
            if paper.error and not paper.sections:
                yield Result(tagged(paper, tag))
            else:
                yield from on_engine(chain([paper], papers))

    def on_engine(papers: Iterable[Paper]) -> Iterator[Result]:
        if engine == "ray":
            from titlesmith.cluster import suggest_on_ray

            address = ray_address or os.environ.get("RAY_ADDRESS")
            address = None if address == "local" else address
            with_tag = options | {"domain": tag}
            return suggest_on_ray(papers, folders, with_tag, address=address, device=device, threads=threads)
        from titlesmith.titler import Titler

        return Titler.load(model, ranker=ranker, device=device, threads=threads).suggest_many(papers, tag, **options)

    if output:
        # A bundled model goes by its name, so that a batch resumes after an upgrade has improved it.
        models = [each.bundled_name or fingerprint(each) for each in folders]
        job = options | {"limits": asdict(limits), "domain": tag, "model": models}
        total, failed = _write(papers, title, output, source, job, overwrite, as_json)
    else:
        total, failed = _print(papers, title, as_json)
    if failed:
        raise typer.Exit(2 if failed == total else 1)


def _print(papers: Iterator[Paper], title: Titling, as_json: bool) -> tuple[int, int]:
    ahead = list(islice(papers, _COUNTED_AHEAD))
    results = title(chain(ahead, papers))
    first = list(islice(results, 1))  # before the bar, which would draw over a download's own
    total = failed = 0
    with progress() as bar:
        task = bar.add_task(
            "Titling", total=len(ahead) if len(ahead) < _COUNTED_AHEAD else None, visible=len(ahead) > 1
        )
        for result in chain(first, results):
            if as_json:
                print_json(result.to_dict())
                report_problems(result.paper)
            else:
                if total:
                    out.print()
                show_result(result)
            total += 1
            failed += result.error is not None
            bar.advance(task)
    if total > 1:
        err.print(_summary(total, failed))
    return total, failed


def _write(
    papers: Iterator[Paper], title: Titling, output: Path, source: str, job: dict[str, Any], overwrite: bool, echo: bool
) -> tuple[int, int]:
    from titlesmith.batch import run_batch

    def counted() -> Iterator[Paper]:
        for number, paper in enumerate(papers, 1):
            bar.update(task, total=number)
            yield paper

    def reported(papers: Iterable[Paper]) -> Iterator[Result]:
        for result in title(papers):
            report_problems(result.paper)
            if echo:
                print_json(result.to_dict())
            yield result

    with progress() as bar:
        task = bar.add_task("Titling", total=None)
        summary = run_batch(
            counted(),
            reported,
            output,
            source=None if source == "-" else Path(source),
            options=job,
            n=job["n"],
            overwrite=overwrite,
            on_record=lambda: bar.advance(task),
        )
    resumed = f" {summary.resumed:,} were done in an earlier run." if summary.resumed else ""
    err.print(f"{_summary(summary.total, summary.failed)}{resumed} Written to {output}.")
    return summary.total, summary.failed


def _summary(total: int, failed: int) -> str:
    return f"{total - failed:,} of {total:,} records titled{f', {failed:,} failed' if failed else ''}."
