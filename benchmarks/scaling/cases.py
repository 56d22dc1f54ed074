"""What the scaling benchmark runs. An engine needs only a line in each table that applies to it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


# For a GPU, at sizes where the exchange is at least a third of a step without overlap.
OVERLAP = {
    "plasma": plasma("64 384 64 40 8", steps=48),
    "plasma-thin": plasma("64 128 64 40 8", steps=48),  # with less work than exchange
}

# For eight cores.
RANKS = {
    "plasma": plasma("128 16 64 40 8", steps=16),
    "plasma-both": plasma("96 16 64 38 12", steps=16),  # eight ranks split theta as well as mu
}
