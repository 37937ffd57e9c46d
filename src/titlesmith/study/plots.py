"""The plots of a study's report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from titlesmith.evaluation.page import Plot
from titlesmith.evaluation.plots import figure, png
from titlesmith.study.agreement import BANDS
from titlesmith.study.protocols import SCALE, Protocol
from titlesmith.study.ratings import MEASURES
from titlesmith.study.report import CHOICE_NAMES, METHOD_NAMES, Summary, measure_name


def plots_of(summary: Summary) -> dict[str, Plot]:
    """By the names under which `report.blocks` places them."""
    if summary["protocol"] == Protocol.SEVEN_POINT:
        return {"means": _means(summary["systems"])}
    kappas = {choice: kappa for choice, kappa in summary["fleiss_kappa"].items() if kappa is not None}
    wanted = {
        "kappa": (_kappa, kappas),
        "selections": (_selections, summary["correct_selections"]),
        "places": (_places, summary["original_placed"]),
    }
    return {name: plot(figures) for name, (plot, figures) in wanted.items() if figures}


def _kappa(kappas: Summary) -> Plot:
    plot, axes = figure("", "Fleiss' kappa")
    axes.bar([CHOICE_NAMES[choice] for choice in kappas], list(kappas.values()), width=0.5)
    axes.axhline(0, color="black", linewidth=0.8)
    for name, bound in BANDS.items():
        _guide(axes, bound, name)
    axes.set_ylim(top=1)
    return Plot(png(plot), "Agreement on each choice. Each band lies above its line, and 0 is chance.")


def _selections(selections: Summary) -> Plot:
    plot, axes = figure("", "Correct selections (% of abstracts)")
    shares = [100 * found["count"] / found["of"] for found in selections.values()]
    errors = _errors(shares, [[100 * bound for bound in found["interval"]] for found in selections.values()])
    axes.bar([METHOD_NAMES[method] for method in selections], shares, width=0.5, yerr=errors, capsize=5)
    axes.set_ylim(0, 100)
    return Plot(png(plot), "How often each method chose a strong candidate, with 95% intervals.")


def _places(places: Summary) -> Plot:
    plot, axes = figure("The original was", "% of judgements")
    total = sum(places.values())
    axes.bar([CHOICE_NAMES[place] for place in places], [100 * count / total for count in places.values()], width=0.5)
    chance = [100 * (3 if place == "unplaced" else 1) / 6 for place in places]
    axes.plot(range(len(places)), chance, "k_", markersize=70, markeredgewidth=1.5)
    axes.set_ylim(0, 100)
    return Plot(png(plot), "Where raters put the authors' own title. The black lines are chance, with six titles.")


def _means(systems: Summary) -> Plot:
    plot, axes = figure("", "Mean rating")
    points = []
    for index, cells in enumerate(systems.values()):
        means = [cell["mean"] for cell in cells.values()]
        places = np.arange(len(means)) + 0.5 * ((index + 0.5) / len(systems) - 0.5)
        errors = _errors(means, [cell["interval"] for cell in cells.values()])
        points.append(axes.errorbar(places, means, errors, fmt="osD^v"[index % 5], capsize=4, clip_on=False))
    axes.set_xticks(range(len(MEASURES)), [measure_name(measure).replace(" ", "\n") for measure in MEASURES])
    axes.set_ylim(SCALE[0], SCALE[-1])
    # Systems are named by users, and Matplotlib reads text between dollar signs as TeX.
    axes.legend(points, [system.replace("$", r"\$") for system in systems], frameon=False, ncols=3, loc="lower right")
    return Plot(png(plot), "Mean ratings, with 95% intervals.")


def _guide(axes: Any, height: float, label: str) -> None:
    axes.axhline(height, color="grey", linestyle="--", linewidth=0.8)
    axes.text(1.01, height, label, color="dimgrey", va="center", transform=axes.get_yaxis_transform())


def _errors(centres: Sequence[float], intervals: Sequence[Sequence[float] | None]) -> np.ndarray:
    bounds = np.array([interval or (np.nan, np.nan) for interval in intervals]).T
    return np.abs(bounds - np.array(centres))
