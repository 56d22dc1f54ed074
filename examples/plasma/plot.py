"""Plot a turbulence run, a flux-driven run or a scan.

Usage: plot.py RUN [OTHER_RUN...] FIGURE.png

Each run is an output folder, and the first decides what is drawn:
  turbulence   the heat diffusivity against time, and the last poloidal plane. Other runs add their
               traces, under their folders' names.
  flux-driven  the heat flux against radius and time, the temperature, and the power through each
               surface.
  scan         the main results with their errors. Points that have not converged are hollow.
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

# In a checkout or a bundle, the package need not be installed.
sys.path += [str(Path(__file__).resolve().parent / "../.." / at) for at in ("python", "lib/python")]

from tercet.errors import InputError
from tercet.report import plasma_plots as plots
from tercet.report.drawing import legend, literal, own_style
from tercet.report.scan import draw_scan, drawn_results
from tercet.results import PlasmaRun, PlasmaScan, Run, load


def turbulence_figure(runs: list[PlasmaRun]) -> Figure:
    figure = Figure(figsize=(12, 4.8), layout="constrained")
    traces, plane = figure.subplots(1, 2)
    for run in runs:
        label = literal(run.folder.name)
        if run.results:
            label += f": {run.chi.mean:.3g} ± {run.chi.error:.2g}"
        plots.draw_mean(traces, run, "chi", label)
    traces.set(xlabel=plots.TIME, ylabel=plots.CHI)
    legend(traces)
    if found := plots.last_plane(runs[0]):
        potential, when = found
        plots.draw_plane(plane, runs[0], potential)
        plane.set_title(when)
    return figure


def flux_driven_figure(run: PlasmaRun) -> Figure:
    figure = Figure(figsize=(12, 6), layout="constrained")
    panels = figure.subplot_mosaic("QT;QP", width_ratios=(3, 2))
    plots.draw_heat_flux(panels["Q"], run)
    plots.draw_temperature(panels["T"], run)
    plots.draw_power(panels["P"], run)
    panels["Q"].set_title("Ion heat flux")
    figure.suptitle(f"Profiles {plots.late_samples(run)[1]}", x=0.8, fontsize="medium")
    return figure


def scan_figure(scan: PlasmaScan) -> Figure:
    names = drawn_results(scan)
    if not names:
        sys.exit(f"No point of {scan.folder} has a result yet.")
    figure = Figure(figsize=(1 + 5 * len(names), 4.5), layout="constrained")
    for name, axes in zip(names, figure.subplots(1, len(names), squeeze=False)[0], strict=True):
        draw_scan(axes, scan, name)
    return figure


def figure_of(runs: list[Run]) -> Figure:
    first = runs[0]
    if isinstance(first, PlasmaScan) or "power_balance" in first.summary:
        if len(runs) > 1:
            sys.exit("A scan or a flux-driven run is drawn alone.")
        if isinstance(first, PlasmaScan):
            return scan_figure(first)
        if isinstance(first, PlasmaRun):
            return flux_driven_figure(first)
    turbulent = [run for run in runs if isinstance(run, PlasmaRun) and run.kind == "turbulence"]
    for run in runs:
        if run not in turbulent:
            kind = run.summary["inputs"].get("run", run.engine)
            sys.exit(f"{run.folder} holds a {kind} run, which is not drawn.")
    return turbulence_figure(turbulent)


def main() -> None:
    *folders, figure_path = map(Path, sys.argv[1:] or [""])
    if not folders:
        sys.exit(__doc__)
    try:
        runs = [load(folder) for folder in folders]
    except InputError as error:
        sys.exit(f"error: {error}")
    with own_style():
        figure_of(runs).savefig(figure_path, dpi=100)


if __name__ == "__main__":
    main()
