"""Draw the README's picture from a run of each engine. It takes a minute on an H100.

Usage: overview.py FIGURE.png
"""

import contextlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure

import tercet

MOVES = (0.13, 3)  # in Å: from thermal motion to a jump between sites


def draw_shower(axes: Axes) -> None:
    case = tercet.example("calorimeter") / "calorimeter.toml"
    hits = tercet.transport(case, events=30, hits="steps", sensitive=["gap", "absorber"]).hits
    edges = (np.linspace(-200, 200, 301),) * 2
    deposit = np.histogram2d(hits["x1"], hits["y1"], edges, weights=hits["deposit"])[0]
    axes.pcolormesh(*edges, deposit.T, norm=LogNorm(0.05, deposit.max()), cmap="inferno")
    axes.set_title("transport: 10 GeV electrons in lead and argon")


def draw_cascade(axes: Axes) -> None:
    prepare = tercet.example("cascade") / "prepare.py"
    subprocess.run([sys.executable, prepare, "iron", "--steps", "4500"], check=True)
    start = tercet.md("iron", steps=0).configuration
    end = tercet.md("iron").configuration
    width = np.diag(np.asarray(start.cell))
    moved = np.linalg.norm(
        (end.positions - start.positions + width / 2) % width - width / 2, axis=1
    )
    order = np.argsort(moved)  # each column of the lattice shows the atom that moved most
    _, y, z = end.positions[order].T
    colours = LinearSegmentedColormap.from_list("", ["#012", "#168", "#3c9", "#ff8"])
    axes.scatter(z, y, 7, moved[order], norm=LogNorm(*MOVES), cmap=colours, linewidths=0)
    axes.margins(0)
    axes.set_title("md: atoms displaced by a recoil in iron")


def draw_turbulence(axes: Axes) -> None:
    case = tercet.example("cyclone-turbulence") / "cyclone-turbulence.toml"
    arrays = tercet.plasma(case, set={"time.end": 150, "time.window": (100, 150)}).arrays
    eddies = arrays["potential"][-1] - arrays["potential"][-1].mean(axis=1, keepdims=True)
    limit = float(np.percentile(abs(eddies), 99.5))
    colours = LinearSegmentedColormap.from_list("", ["#bff", "#17c", "#111", "#d41", "#ffb"])
    axes.pcolormesh(
        arrays["R"], arrays["Z"], eddies, shading="gouraud", cmap=colours, vmin=-limit, vmax=limit
    )
    axes.set_title("plasma: the potential of ITG turbulence")


def main() -> None:
    target = Path(sys.argv[1]).resolve()
    style.use(["dark_background", {"axes.titlesize": 11}])
    figure = Figure((12, 4.4), layout="constrained")
    panels = (draw_shower, draw_cascade, draw_turbulence)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for place, draw in enumerate(panels, 1):
            axes = figure.add_subplot(1, len(panels), place, aspect="equal")
            axes.set_axis_off()
            draw(axes)
    figure.savefig(target, dpi=100)


if __name__ == "__main__":
    main()
