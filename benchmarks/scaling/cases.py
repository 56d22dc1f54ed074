"""What the scaling benchmark runs. An engine needs only a line in each table that applies to it."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "md"))

from systems import SYSTEMS, Mesh, System, write_config, write_control, write_field

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@dataclass(frozen=True)
class Case:
    arguments: Callable[[Path], list[str]]  # after `tercet`; it may put inputs in the given folder
    seconds: Callable[[dict[str, Any]], float]  # for a step or an event, from summary.json


def plasma(grid: str, steps: int) -> Case:
    """The turbulence example. `grid` has the points in r, theta, alpha, v and mu."""
    step = 2**-9
    end = steps * step
    points = zip(("r", "theta", "alpha", "v", "mu"), grid.split())
    settings = [f"grid.{name}={count}" for name, count in points]
    settings += [f"time.step={step}", f"time.end={end}", f"time.window=[0,{end}]"]
    settings += [f"output.interval={end / 8}", "output.planes=1"]
    file = EXAMPLES / "plasma/cyclone-turbulence.toml"
    return Case(
        lambda _: ["plasma", str(file), *(f"--set={setting}" for setting in settings)],
        lambda summary: summary["timings"]["steps"] / summary["steps"],
    )


def md(system: System, steps: int) -> Case:
    def arguments(folder: Path) -> list[str]:
        write_field(system, folder)
        write_config(system, folder)
        write_control(system, folder, steps)
        return ["md", str(folder)]

    return Case(arguments, lambda summary: summary["rate"]["ms_per_step"] / 1e3)


def transport(events: int) -> Case:
    """10 GeV showers in the calorimeter example."""
    file = EXAMPLES / "calorimeter.toml"
    return Case(
        lambda _: ["transport", str(file), "--energy=10GeV", f"--events={events}"],
        lambda summary: 1 / summary["rate"]["events_per_second"],
    )


# For a GPU, at sizes where the exchange is at least a third of a step without overlap.
OVERLAP = {
    "argon-1m": md(SYSTEMS["argon-1m"], steps=600),
    "argon-2m": md(replace(SYSTEMS["argon-1m"], copies=80), steps=400),
    "water-1m": md(SYSTEMS["water-1m"], steps=200),
    "plasma": plasma("64 384 64 40 8", steps=48),
    "plasma-thin": plasma("64 128 64 40 8", steps=48),  # with less work than exchange
}

# For eight cores.
RANKS = {
    "transport": transport(events=800),
    "argon-256k": md(replace(SYSTEMS["argon-1m"], copies=40), steps=100),
    "water-192k": md(replace(SYSTEMS["water-1m"], copies=4, mesh=Mesh(0.32, 120, 4)), steps=30),
    "plasma": plasma("128 16 64 40 8", steps=16),
    "plasma-both": plasma("96 16 64 38 12", steps=16),  # eight ranks split theta as well as mu
}
