"""Plot a turbulence run, a flux-driven run or a scan.

Usage: plot.py RUN [OTHER_RUN...] FIGURE.png

Each run is an output folder, and the first decides what is drawn:
  turbulence   the heat diffusivity against time, and the last poloidal plane. Other runs add their
               traces, under their folders' names.
  flux-driven  the heat flux against radius and time, the temperature, and the power through each
               surface.
  scan         the main results with their errors. Points that have not converged are hollow.
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import xarray
from matplotlib.axes import Axes
from matplotlib.figure import Figure

TIME = "$t$ [$R_0/v_{ti}$]"
SCANNED = ("residual", "growth_rate", "frequency", "chi", "flow_coefficient", "temperature")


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


def turbulence_figure(folders: list[Path]) -> Figure:
    figure, (traces, plane) = plt.subplots(1, 2, figsize=(12, 4.8), layout="constrained")
    for folder in folders:
        draw_trace(traces, folder)
    traces.set(xlabel=TIME, ylabel=r"$\chi_i$ [$\rho_i^2 v_{ti}/a$]")
    traces.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    draw_plane(plane, folders[0])
    return figure


def draw_heat_flux(axes: Axes, run: xarray.Dataset) -> None:
    flux = run.heat_flux + run.neoclassical_heat_flux
    limit = float(np.percentile(abs(flux), 99.5))
    mesh = axes.pcolormesh(run.r, run.time, flux, cmap="RdBu_r", vmin=-limit, vmax=limit)
    axes.set(xlabel="$r/a$", ylabel=TIME, title="Ion heat flux")
    axes.figure.colorbar(mesh, label=r"$Q_i$ [$n T v_{ti} \rho_*^2$]")


def flux_driven_figure(folder: Path) -> Figure:
    summary = json.loads((folder / "summary.json").read_text())
    inputs = summary["inputs"]
    run = xarray.load_dataset(folder / "plasma.nc")
    figure, panels = plt.subplot_mosaic(
        "QT;QP", figsize=(12, 6), width_ratios=(3, 2), layout="constrained"
    )
    draw_heat_flux(panels["Q"], run)

    late = run.sel(time=slice(*inputs["time"]["window"]))
    if late.time.size == 0:
        late = run.isel(time=[-1])
    span = f"t = {float(late.time[0]):g} to {float(late.time[-1]):g}"
    mean = late.mean("time")
    temperature, power = panels["T"], panels["P"]
    temperature.plot(run.r, run.temperature[0], color="grey", linestyle="dashed", label="t = 0")
    temperature.plot(run.r, mean.temperature, label=span)
    temperature.set(ylabel=r"$T_i/T_\mathrm{ref}$")

    power.axhline(inputs["heating"]["power"], color="grey", linestyle="dashed", label="input")
    power.plot(run.r, mean.surface_power, label="carried")
    power.plot(run.r, mean.neoclassical_heat_flux * run.area, label="by the magnetic drift")
    power.set(xlabel="$r/a$", ylabel=r"power [$n T v_{ti} \rho_i^2$]")
    outer = inputs["domain"]["r"][1]
    sink = inputs["sink"]["width"] * (outer - inputs["domain"]["r"][0])
    for axes, names in ((temperature, ("heating", "sink")), (power, (None, None))):
        axes.axvspan(*inputs["heating"]["r"], color="tab:red", alpha=0.1, label=names[0])
        axes.axvspan(outer - sink, outer, color="tab:blue", alpha=0.1, label=names[1])
        axes.legend(frameon=False)
    return figure


def draw_scan(axes: Axes, scan: xarray.Dataset, name: str) -> None:
    """Against the longest dimension, with a line for each combination of the others."""
    along = max(scan[name].dims, key=lambda dimension: scan.sizes[dimension])
    others = [dimension for dimension in scan[name].dims if dimension != along]
    for place in np.ndindex(*(scan.sizes[other] for other in others)):
        curve = scan.isel(dict(zip(others, place, strict=True)))
        if np.issubdtype(curve[along].dtype, np.number):
            curve = curve.sortby(along)
        x, y = curve[along].values, curve[name].values
        label = ", ".join(f"{curve[o].long_name} = {curve[o].item()}" for o in others)
        bars = axes.errorbar(x, y, curve[f"{name}_error"].values, fmt="o-", capsize=3, label=label)
        hollow = np.where(curve.converged, np.nan, y)
        axes.plot(x, hollow, "o", color=bars[0].get_color(), markerfacecolor="white", zorder=3)
    units = "" if scan[name].units == "1" else f" [{scan[name].units}]"
    axes.set(xlabel=scan[along].long_name, ylabel=scan[name].long_name + units)


def scan_figure(folder: Path) -> Figure:
    scan = xarray.load_dataset(folder / "scan.nc")
    names = [name for name in SCANNED if name in scan]
    # A value may be a file's name, whose dollar signs are not mathematics.
    with plt.rc_context({"text.parse_math": False}):
        figure = plt.figure(figsize=(1 + 5 * len(names), 4.5), layout="constrained")
        for name, axes in zip(names, figure.subplots(1, len(names), squeeze=False)[0], strict=True):
            draw_scan(axes, scan, name)
        if scan.converged.ndim > 1:
            figure.axes[0].legend(frameon=False)
        figure.draw_without_rendering()
    return figure


def main() -> None:
    *folders, figure_path = map(Path, sys.argv[1:] or [""])
    if not folders:
        sys.exit(__doc__)
    summary = json.loads((folders[0] / "summary.json").read_text())
    if not {"scan", "power_balance", "transport"} & summary.keys():
        sys.exit(f"{folders[0]} holds a {summary['inputs']['run']} run, which is not drawn.")
    if "scan" not in summary and "power_balance" not in summary:
        figure = turbulence_figure(folders)
    elif len(folders) > 1:
        sys.exit("A scan or a flux-driven run is drawn alone.")
    else:
        figure = (scan_figure if "scan" in summary else flux_driven_figure)(folders[0])
    figure.savefig(figure_path, dpi=100)


if __name__ == "__main__":
    main()
