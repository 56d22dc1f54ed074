"""Plot a turbulence run: the heat diffusivity against time, and the last poloidal plane.

Usage: plot.py RUN [OTHER_RUN...] FIGURE.png

Each run is an output folder. Other runs add their traces, under their folders' names.
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import xarray
from matplotlib.axes import Axes


def draw_trace(axes: Axes, folder: Path) -> None:
    summary = json.loads((folder / "summary.json").read_text())
    chi = summary["transport"]["chi"]
    with xarray.open_dataset(folder / "plasma.nc") as run:
        label = f"{folder.name}: {chi['mean']:.3g} ± {chi['error']:.2g}"
        (line,) = axes.plot(run.time, run.mean_chi, linewidth=1, label=label)
    window = summary["inputs"]["time"]["window"]
    axes.plot(window, [chi["mean"]] * 2, color=line.get_color(), linestyle="dashed")


def draw_plane(axes: Axes, folder: Path) -> None:
    with xarray.open_dataset(folder / "plasma.nc") as run:
        potential = run.potential.isel(plane_time=-1)
        eddies = potential - potential.mean("angle")
        limit = float(np.percentile(abs(eddies), 99.8))
        mesh = axes.pcolormesh(
            run.R, run.Z, eddies, shading="gouraud", cmap="RdBu_r", vmin=-limit, vmax=limit
        )
        title = f"t = {float(potential.plane_time):g}"
    axes.set(aspect="equal", xlabel="$R/R_0$", ylabel="$Z/R_0$", title=title)
    axes.figure.colorbar(mesh, label=r"$e\phi/T$, less its mean over $\theta$")


def main() -> None:
    *folders, figure_path = map(Path, sys.argv[1:] or [""])
    if not folders:
        sys.exit(__doc__)
    figure, (traces, plane) = plt.subplots(1, 2, figsize=(12, 4.8), layout="constrained")
    for folder in folders:
        draw_trace(traces, folder)
    traces.set(xlabel="$t$ [$R_0/v_{ti}$]", ylabel=r"$\chi_i$ [$\rho_i^2 v_{ti}/a$]")
    traces.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    draw_plane(plane, folders[0])
    figure.savefig(figure_path, dpi=100)


if __name__ == "__main__":
    main()
