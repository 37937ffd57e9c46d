"""A study's results: one object for scripts, and the same figures as headings, tables and plots for people."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from titlesmith.errors import TitlesmithError
from titlesmith.evaluation.page import Block, Heading, Table, Text
from titlesmith.study import agreement, ratings
from titlesmith.study.protocols import CHOICES, ORIGINAL, Item, Judgements, Protocol
from titlesmith.study.store import Study

FORMAT_VERSION = 1
Summary = Mapping[str, Any]
METHOD_NAMES = {"oracle": "Oracle (ROUGE-1)", "ranker": "Ranker", "combined": "Ranker × rules"}
CHOICE_NAMES = {"best": "Best", "second": "Second best", "unplaced": "Not chosen", "worst": "Worst"}
_UNDEFINED = "n/a"


def summarise(judgements: Judgements) -> dict[str, Any]:
    if not judgements.answers:
        raise TitlesmithError("There are no judgements to report yet.")
    seen = {(answer.item, answer.rater) for answer in judgements.answers}
    done = Counter(rater for _, rater in seen)
    total = len(judgements.items)
    analyse = agreement.analyse if judgements.protocol == Protocol.BEST_SECOND_WORST else ratings.analyse
    figures = analyse(judgements)

    left_out = list(judgements.left_out)
    if absent := [rater for rater in judgements.raters if not done[rater]]:
        left_out.append(f"Raters who have answered nothing: {', '.join(absent)}.")
    if unjudged := total - len({item for item, _ in seen}):
        left_out.append(f"Items that nobody has judged: {unjudged} of {total}.")
    return {
        "format_version": FORMAT_VERSION,
        "protocol": judgements.protocol.value,
        "items": total,
        "raters": len(done),
        "judgements": len(judgements.answers),
        "unfinished_raters": {rater: done[rater] for rater in judgements.raters if done[rater] < total},
        **figures,
        "left_out": left_out + figures["left_out"],
    }


def blocks(summary: Summary, study: Study | None = None, plots: Mapping[str, Block] | None = None) -> Iterator[Block]:
    """The `study`, if there is one, adds its origin and its titles. `plots` follow the tables that they draw."""
    origin, items = (study.origin, study.items) if study else ("", {})
    yield Text(
        f"Protocol: {summary['protocol']}. Abstracts: {summary['items']}. Raters: {summary['raters']}. "
        f"Judgements: {summary['judgements']}. {origin}".strip()
    )
    seven_point = summary["protocol"] == Protocol.SEVEN_POINT
    for block in _seven_point(summary) if seven_point else _best_second_worst(summary, items):
        if not isinstance(block, str):
            yield block
        elif plots and block in plots:
            yield plots[block]
    yield Heading("What was left out")
    if unfinished := ", ".join(f"{rater} ({done})" for rater, done in summary["unfinished_raters"].items() if done):
        yield Text(
            f"Raters who judged fewer than all {summary['items']} abstracts: {unfinished}. "
            "Their answers count wherever no line below says otherwise."
        )
    yield from map(Text, summary["left_out"] or ["Nothing."])


def _best_second_worst(summary: Summary, items: Mapping[str, Item]) -> Iterator[Block | str]:
    yield Heading("Agreement between raters")
    yield Table(
        ["Choice", "Fleiss' kappa", "Agreement", "Two or more agreed"],
        [
            [
                CHOICE_NAMES[choice],
                _figure(summary["fleiss_kappa"][choice], ".3f"),
                summary["kappa_band"][choice] or _UNDEFINED,
                _share(summary["agreed"][choice], summary["agreed_of"]),
            ]
            for choice in CHOICES
        ],
        f"Kappa is over {summary['kappa_items']} abstracts with {summary['kappa_raters_per_item']} raters each. Above "
        "0.75 is excellent, above 0.40 fair to good, and the rest poor. The last column counts abstracts.",
    )
    yield "kappa"
    if not summary["original_placed"]:
        return
    if selections := summary["correct_selections"]:
        yield Heading("Correct selections")
        yield Table(
            ["Method", "Chose a strong candidate", "95% interval"],
            [
                [METHOD_NAMES[method], _share(found["count"], found["of"]), _span(found["interval"], ".0%")]
                for method, found in selections.items()
            ],
            "Counts are of abstracts, with Wilson intervals.",
        )
        yield "selections"

    yield Heading("Generated titles against the original")
    beaten = summary["generated_beat_original"]
    yield Text(
        f"A generated title beat the original in {_share(beaten['count'], beaten['of'])} judgements. With five "
        "generated titles against one original, raters choosing at random would give 83%."
    )
    placed = summary["original_placed"]
    yield Table(
        ["The original was", "Judgements"],
        [[CHOICE_NAMES[place], _share(count, beaten["of"])] for place, count in placed.items()],
    )
    yield "places"
    if duels := summary["against_original"]:
        yield Table(
            ["The choice of", "Above the original", "Level", "Below"],
            [[METHOD_NAMES[method], *outcomes.values()] for method, outcomes in duels.items()],
            "One title against one, in judgements. Level means that the rater chose neither.",
        )

    yield Heading("Strong candidates")
    header, rows = _strong_candidates(summary["strong_candidates"], items)
    yield Table(
        header,
        rows,
        "A generated title is a strong candidate if two raters put it in their top two, or if one rater's top two "
        "were it and the original.",
    )


def _strong_candidates(strong: Mapping[str, list[int]], items: Mapping[str, Item]) -> tuple[list[str], list[list[str]]]:
    if not items:
        rows = [[item, ", ".join(map(str, numbers)) or "none"] for item, numbers in strong.items()]
        return ["Item", "Title numbers"], rows
    rows = []
    for item, numbers in strong.items():
        rows += [[item, str(number), items[item].titles[number - 1]] for number in numbers] or [[item, "none", ""]]
    return ["Item", "Number", "Title"], rows


def _seven_point(summary: Summary) -> Iterator[Block | str]:
    names = [measure_name(measure) for measure in ratings.MEASURES]
    systems, comparisons = summary["systems"], summary["comparisons"]
    yield Heading("Mean ratings")
    rows = [[system, *(f"{cell['mean']:.2f}" for cell in means.values())] for system, means in systems.items()]
    for system, comparison in comparisons.items():
        label = "scaled" if len(comparisons) == 1 else f"{system}, scaled"
        rows.append([label, *(f"{cell['scaled']:.2f}" for cell in comparison.values())])
    yield Table(
        ["Titles", *names],
        rows,
        "From 1 (very bad) to 7 (very good). Scaled is the generated mean over the original's.",
    )
    yield "means"

    unit = {"rater": "rater", "item": "abstract"}[summary["intervals_by"]]
    yield Heading("95% intervals")
    header = ["Factor", *systems, *(f"{system} ÷ {ORIGINAL}" for system in comparisons)]
    columns = [[_span(cell["interval"]) for cell in means.values()] for means in systems.values()]
    columns += [[_span(cell["scaled_interval"]) for cell in cells.values()] for cells in comparisons.values()]
    yield Table(
        header,
        list(zip(names, *columns, strict=True)),
        f"Student's t, with errors clustered by {unit}. {_UNDEFINED}: the marks are too few, or do not vary.",
    )
    for system, comparison in comparisons.items():
        yield Heading(f"Paired t-tests: {system} minus {ORIGINAL}")
        yield Table(
            ["Factor", "Difference", "95% interval", "Across raters", "Across abstracts"],
            [
                [name, f"{cell['difference']:+.2f}", _span(cell["difference_interval"], "+.2f"), *_tests(cell)]
                for name, cell in zip(names, comparison.values(), strict=True)
            ],
            "The first test asks whether other raters would find a difference on these abstracts; the second, whether "
            "these raters would on other abstracts. A general claim needs both. Neither is corrected for testing six "
            "measures.",
        )
    if summary["backgrounds"] or summary["fields"]:
        yield Heading("The raters")
        for label, key in (("Background", "backgrounds"), ("Field", "fields")):
            if summary[key]:
                yield Table([label, "Raters"], list(summary[key].items()))


def measure_name(measure: str) -> str:
    return measure.replace("_", " ").capitalize()


def _tests(cell: Summary) -> Iterator[str]:
    for test in cell["paired_t_test"].values():
        if test is None:
            yield _UNDEFINED
        else:
            yield f"t({test['df']}) = {test['t']:.2f}, " + (
                "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
            )


def _figure(value: float | None, spec: str) -> str:
    return _UNDEFINED if value is None else format(value, spec)


def _span(interval: Sequence[float] | None, spec: str = ".2f") -> str:
    return " to ".join(format(bound, spec) for bound in interval) if interval else _UNDEFINED


def _share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.0%})" if total else _UNDEFINED
