"""Plots, as PNG bytes."""

import io
from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure


def loss_plot(runs: Mapping[str, Mapping[str, Any]]) -> bytes:
    """Training and validation loss by step, from the `training` part of each run's manifest."""
    drawing, axes = figure("Step", "Loss")
    for colour, (name, run) in enumerate(runs.items()):
        axes.plot(*zip(*run["loss"], strict=True), color=f"C{colour}", alpha=0.45, label=f"{name}, training")
        axes.plot(*zip(*run["validation_loss"], strict=True), "o-", color=f"C{colour}", label=f"{name}, validation")
    axes.legend(frameon=False, fontsize="small")
    return png(drawing)


def interval_plot(systems: Mapping[str, Mapping[str, float]]) -> bytes:
    drawing, axes = figure("ROUGE-1 F, with its 95% interval", "")
    for name, value in reversed(list(systems.items())):
        axes.plot([value["low"], value["high"]], [name, name], color="C0", linewidth=2)
        axes.plot(value["mean"], name, "o", color="C0")
    axes.grid(axis="x", alpha=0.3)
    return png(drawing)


def precision_recall_plot(curves: Mapping[str, Mapping[str, Any]]) -> bytes:
    drawing, axes = figure("Recall", "Precision")
    for name, curve in curves.items():
        axes.step(curve["recall"], curve["precision"], where="post", label=f"{name} (area {curve['area']:.2f})")
    axes.axhline(0.5, color="grey", linestyle=":", label="chance")
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(frameon=False, fontsize="small")
    return png(drawing)


def figure(x_label: str, y_label: str) -> tuple[Figure, Any]:
    drawing = Figure(figsize=(7, 4), layout="constrained")
    axes = drawing.subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    return drawing, axes


def png(drawing: Figure) -> bytes:
    buffer = io.BytesIO()
    drawing.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()
