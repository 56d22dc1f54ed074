"""The report of a molecular dynamics run."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..results import MdRun
from ..results.run import Array
from . import text
from .content import Absent, Headline, Item, Plot, Report, Table
from .drawing import GREY, curve, legend, level, literal, shade

MOST_CURVES = 12
TERMS = {
    "short_range_energy": "short range",
    "coulomb_energy": "Coulomb",
    "bond_energy": "bonds",
    "angle_energy": "angles",
    "dihedral_energy": "dihedrals",
    "tether_energy": "tethers",
    "shell_energy": "shells",
}
ENDINGS = {
    "job_time": "Its time ran out.",
    "signal": "A signal stopped it.",
    "blow_up": "It blew up.",
}


def units_of(run: MdRun, name: str) -> str:
    if name.endswith("temperature"):
        return "K"
    return {"pressure": "katm", "volume": "Å³"}.get(name, str(run.summary["units"]["energy"]))


def label_of(name: str) -> str:
    return name.replace("_", " ").capitalize().replace("Pmf", "PMF").replace("Vdw", "Van der Waals")


def mark_equilibration(axes: Axes, run: MdRun, label: str | None = "equilibration") -> None:
    time, steps = run.arrays["time"], run.summary["inputs"]["dynamics"]["equilibration"]["steps"]
    axes.set_xlim(time[0], time[-1])
    shade(axes, (time[0], float(np.interp(steps, run.arrays["step"], time))), label)


def draw_trace(run: MdRun, name: str, axes: Axes, first: int = 0) -> None:
    curve(axes, run.arrays["time"][first:], run.arrays[name][first:])
    mark_equilibration(axes, run)
    if name in run.averages:
        span = run.final["time"] - run.summary["results"]["averages"]["time"], run.final["time"]
        level(axes, span, run.averages[name], "mean")
    axes.set_ylabel(f"{name.removesuffix('_energy')} [{units_of(run, name)}]")


def first_conserved(run: MdRun) -> int:
    """Equilibration changes the energy by far more than any drift, which it would hide."""
    steps = run.summary["inputs"]["dynamics"]["equilibration"]["steps"]
    # Step 0 also lacks a barostat's energy.
    first = int(np.searchsorted(run.arrays["step"], max(steps, "cell" in run.arrays)))
    return first if first + 1 < run.arrays["step"].size else 0


def draw_energies(run: MdRun, figure: Figure) -> None:
    upper, lower = figure.subplots(2, sharex=True)
    draw_trace(run, "potential_energy", upper)
    legend(upper)
    draw_trace(run, "conserved_energy", lower, first_conserved(run))
    lower.set_xlabel("time [ps]")
    figure.align_ylabels()


def draw_terms(run: MdRun, terms: Sequence[str], figure: Figure) -> None:
    axes = figure.subplots()
    for name in terms:
        curve(axes, run.arrays["time"], run.arrays[name] - run.arrays[name][0], TERMS[name])
    mark_equilibration(axes, run, None)
    axes.set(xlabel="time [ps]", ylabel=f"change since the start [{run.units[terms[0]]}]")
    legend(axes)


def trace(run: MdRun, name: str, caption: str) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        draw_trace(run, name, axes)
        legend(axes)
        axes.set_xlabel("time [ps]")

    return Plot(label_of(name), caption, draw)


def draw_family(axes: Axes, x: Array, rows: Array, names: Sequence[str]) -> None:
    for row, name in zip(rows, names, strict=True):
        curve(axes, x, row, literal(name))
    axes.set_xlim(x[0], x[-1] if x.size > 1 else None)
    legend(axes)


def commonest(run: MdRun, names: Array) -> tuple[Array, str]:
    """The places of the types or pairs with the most atoms, and a remark if some are left out."""
    atoms = {entry["name"]: entry["atoms"] for entry in run.summary["inputs"]["system"]["types"]}
    weights = np.array([np.prod([float(atoms.get(w, 0)) for w in name.split()]) for name in names])
    places = np.sort(np.argsort(-weights, kind="stable")[:MOST_CURVES])
    remark = f" These are the {MOST_CURVES} commonest of {len(names):,}."
    return places, remark if len(names) > MOST_CURVES else ""


def displacement(run: MdRun) -> list[Item]:
    # Displacements start afresh at the end of equilibration and at a restart.
    dynamics = run.summary["inputs"]["dynamics"]
    late = run.arrays["step"] > max(dynamics["equilibration"]["steps"], dynamics["first_step"])
    if np.count_nonzero(late) <= 1:
        return []
    places, remark = commonest(run, run.arrays["type"])

    def draw(figure: Figure) -> None:
        axes, rows = figure.subplots(), run.arrays["mean_square_displacement"][late].T
        draw_family(axes, run.arrays["time"][late], rows[places], list(run.arrays["type"][places]))
        axes.set(xlabel="time [ps]", ylabel="mean square displacement [Å²]")

    return [Plot("Displacement", "By type of atom, after equilibration." + remark, draw)]


def time_series(run: MdRun) -> list[Item]:
    if "time" not in run.arrays or run.arrays["time"].size <= 1:
        if run.status != "completed":
            advice = "the run stopped before STATIS had two records."
        elif run.summary["steps"] == 0:
            advice = "the run took no steps; raise `--steps`."
        else:
            advice = "STATIS needs two records; set `stats_frequency` or `stats` in CONTROL."
        return [Absent("Energies, temperature and pressure", advice)]
    ensemble = run.summary["inputs"]["ensemble"]
    has_target = ensemble["kind"] != "nve"
    target = f" The thermostat's target is {ensemble['temperature']:g} K." if has_target else ""
    energies = "The conserved energy includes that of any thermostat and barostat."
    if first_conserved(run) > 1:
        energies += " It is drawn from the end of equilibration."
    items: list[Item] = [
        Plot("Energies", energies, partial(draw_energies, run)),
        trace(run, "temperature", "From the kinetic energy." + target),
        trace(run, "pressure", "A third of the pressure tensor's trace; 1 katm is 101.325 MPa."),
    ]
    if "cell" in run.arrays:
        items.append(trace(run, "volume", "Of the cell, which the barostat changes."))
    if len(terms := [name for name in TERMS if run.arrays[name].any()]) > 1:
        caption = "The parts of the potential energy, each less its first value."
        items.append(Plot("Energy by term", caption, partial(draw_terms, run, terms)))
    return items


def rdf(run: MdRun) -> Item:
    title = "Radial distribution"
    if "rdf" not in run.arrays:
        if run.summary["inputs"]["schedule"].get("rdf", {}).get("print"):
            return Absent(title, "there is no RDFDAT, which needs steps after equilibration.")
        return Absent(title, "CONTROL needs `rdf_calculate on`, or `rdf` and `print rdf`.")
    places, remark = commonest(run, run.arrays["pair"])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        names = [pair.replace(" ", " \N{EN DASH} ") for pair in run.arrays["pair"][places]]
        axes.axhline(1, color=GREY, linewidth=0.6)
        draw_family(axes, run.arrays["r"], run.arrays["rdf"][places], names)
        axes.set(xlabel="$r$ [Å]", ylabel="$g(r)$", xlim=(0, None), ylim=(0, None))

    return Plot(title, "For each pair of types, averaged over the run's samples." + remark, draw)


def z_density(run: MdRun) -> list[Item]:
    if "z_density" not in run.arrays:
        return []
    places, remark = commonest(run, run.arrays["type"])

    def draw(figure: Figure) -> None:
        axes, names = figure.subplots(), list(run.arrays["type"][places])
        draw_family(axes, run.arrays["z"], run.arrays["z_density"][places], names)
        axes.set(xlabel="$z$ [Å]", ylabel="atoms per Å³", ylim=(0, None))

    return [Plot("Density along z", "By type of atom, in slices of the cell." + remark, draw)]


def defects(run: MdRun) -> list[Item]:
    if "defect_time" not in run.arrays or run.arrays["defect_time"].size == 0:
        return []

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for name, label in (("frenkel_pairs", "Frenkel pairs"), ("antisites", "antisites")):
            curve(axes, run.arrays["defect_time"], run.arrays[name], label)
        axes.set(xlabel="time [ps]", ylabel="count", ylim=(0, max(1, axes.get_ylim()[1])))
        axes.locator_params(axis="y", integer=True)
        legend(axes)

    return [Plot("Defects", "By the Wigner-Seitz cells of the reference lattice.", draw)]


def tables(run: MdRun) -> list[Item]:
    averages = run.summary["results"]["averages"]
    rows = []
    for name, value in run.final.items():
        if name not in {"step", "time", "timestep"}:
            both = averages[name] if averages else None
            means = (text.number(both["mean"], 7), text.number(both["rms"], 3)) if both else ()
            rows.append((label_of(name), text.number(value, 7), *means, units_of(run, name)))
    header = ("", "Last step", *(("Mean", "R.m.s. fluctuation") if averages else ()), "Units")
    items: list[Item] = [Table("Values", header, rows, numeric=range(1, len(header) - 1))]
    diffusion = averages["diffusion"] if averages else {}
    types = [
        (entry["name"], f"{entry['atoms']:,}", text.number(diffusion.get(entry["name"]), 3))
        for entry in run.summary["inputs"]["system"]["types"]
    ]
    header = ("Type", "Atoms", "Diffusion, 10⁻⁹ m²/s")
    return [*items, Table("Types of atom", header, types, numeric=(1, 2), folded=True)]


def headlines(run: MdRun) -> list[Headline]:
    averages = run.summary["results"]["averages"]
    names = ["temperature", "pressure", "potential_energy"]
    items = []
    for name in names + ["volume"] * ("cell" in run.arrays):
        if averages and averages["samples"] > 1:
            value = text.with_error(averages[name]["mean"], averages[name]["rms"])
            note = "mean ± r.m.s. fluctuation"
        else:
            value, note = text.number(run.final[name], 6), f"at step {run.final['step']:,.0f}"
        items.append(Headline(label_of(name), value, units_of(run, name), note))
    if averages and averages["samples"] > 1:
        units = f"{run.summary['units']['energy']} per ps"
        drift = text.number(averages["energy_drift"], 2)
        items.append(Headline("Drift", drift, units, "of the conserved energy"))
    if (pairs := run.arrays.get("frenkel_pairs")) is not None and pairs.size:
        items.append(Headline("Frenkel pairs", f"{pairs[-1]:,}", note=f"at most {pairs.max():,}"))
    return items


def md_report(run: MdRun) -> Report:
    inputs, rate = run.summary["inputs"], run.summary["rate"]
    series = time_series(run)
    moved = displacement(run) if isinstance(series[0], Plot) else []
    speed = f"{text.number(rate['ns_per_day'], 3)} ns/day"
    speed += f", {text.number(rate['ms_per_step'], 3)} ms/step"
    ending = text.sentences(ENDINGS.get(run.status, run.status), run.summary["ending"]["message"])
    reach = f"to step {run.final['step']:,.0f}, at {text.number(run.final['time'], 6)} ps"
    return Report(
        kind=f"Molecular dynamics · {inputs['ensemble']['kind'].upper()}",
        title=next(filter(None, inputs["titles"].values()), run.folder.name),
        headlines=headlines(run),
        results=[
            *series[:3],
            rdf(run),
            *series[3:],
            *moved,
            *z_density(run),
            *defects(run),
            *tables(run),
        ],
        rate=speed if run.summary["steps"] else "",
        extent=f"{text.counted(run.atoms, 'atom')}, {reach}",
        ending="" if run.status == "completed" else ending,
    )
