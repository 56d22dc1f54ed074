"""The profile and the tuning of a run."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..results import Run
from . import text
from .content import Absent, Item, Plot, Table
from .drawing import GREY, bars, height_for_bars

MOST_KERNELS = 12
TIME_UNITS = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6))


def cost_plot(title: str, caption: str, costs: dict[str, float], profile: dict[str, Any]) -> Plot:
    work = profile["work"]
    seconds = np.array(list(costs.values())) / (work["count"] or 1)
    unit, size = next((u for u in TIME_UNITS if seconds.max() >= u[1]), TIME_UNITS[-1])
    shares = [f"{100 * cost / profile['seconds']:.1f} %" for cost in costs.values()]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        bars(axes, list(costs), seconds / size, shares)
        axes.set_xlabel(f"{unit} per {work['unit']}" if work["count"] else unit)

    return Plot(title, caption, draw, height=height_for_bars(len(costs)))


def profile_items(run: Run) -> list[Item]:
    profile = run.summary.get("profile")
    if not profile:
        return [Absent("Time by stage", "run with `--profile` to record it.")]
    if not (profile["stages"] and profile["seconds"]):
        return [Absent("Time by stage", "the profile has no steps in it.")]
    stages = {name: stage["seconds"] for name, stage in profile["stages"].items()}
    caption = profile["largest_cost"]
    if profile["gpu_idle"] is not None:
        caption += f" The GPU is idle for {text.percent(profile['gpu_idle'])} of the time."
    items: list[Item] = [cost_plot("Time by stage", caption, stages, profile)]
    kernels: dict[str, float] = {}
    for stage in profile["stages"].values():
        for name, kernel in stage["kernels"].items():
            kernels[name] = kernels.get(name, 0) + kernel["seconds"]
    if kernels:
        largest = dict(sorted(kernels.items(), key=lambda item: -item[1])[:MOST_KERNELS])
        caption = f"The {len(largest)} costliest of {len(kernels)}, with their shares of the time."
        items.append(cost_plot("Time by kernel", caption, largest, profile))
    return items


def measured_speeds(run: Run) -> tuple[float, float]:
    """The gain and its noise. Raises ValueError, with the cause, if they are no longer known."""
    tuning = run.summary["tuning"]
    path = Path(tuning["file"])
    try:
        stored = json.loads(path.read_bytes()) if path.is_file() else {}
        is_newer = path.stat().st_mtime > run.written.timestamp()
        is_same = stored["values"] == tuning["values"] and stored["engine"] == run.engine
        gain, noise = stored["speed"] / stored["default_speed"], float(stored["noise"])
    except (OSError, ValueError, KeyError, TypeError, ZeroDivisionError) as error:
        raise ValueError("is gone or cannot be read") from error
    if is_newer:
        raise ValueError("has been replaced since the run")
    if not is_same:
        raise ValueError("holds other values than the run used")
    return gain, noise


def tuning_plot(run: Run) -> Item:
    if run.summary["tuning"]["file"] is None:
        return Absent("Tuning", f"the run used none; `tercet tune {run.engine}` searches for one.")
    try:
        gain, noise = measured_speeds(run)
    except ValueError as cause:
        return Absent("Tuning", f"its gain is not known, because its file {cause}.")

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        bars(axes, ["defaults", "tuned"], np.array([1, gain]), ["1", f"{gain:.3f}"])
        axes.patches[0].set_color(GREY)
        axes.set_xlabel("speed, over that of the defaults")

    caption = f"As the search measured it, in short trials, with a noise of {text.percent(noise)}."
    return Plot("Tuning", caption, draw, height=height_for_bars(2))


def tuning_items(run: Run) -> list[Item]:
    if not run.summary.get("tuning"):  # as in a scan whose first point has not ended
        return []
    values = [(name, str(value)) for name, value in run.summary["tuning"]["values"].items()]
    if file := run.summary["tuning"]["file"]:
        values.append(("Tuning file", file))
    return [tuning_plot(run), Table("Parameters in use", (), values, folded=not file)]
