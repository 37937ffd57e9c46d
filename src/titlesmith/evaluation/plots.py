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
