"""The report of a plasma run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..results import PlasmaRun
from . import plasma_plots as plots
from . import text
from .content import Absent, Headline, Item, Plot, Report, Table
from .drawing import bars

LABELS = {
    "residual": "Residual",
    "growth_rate": f"Growth rate {text.GAMMA}",
    "frequency": "Frequency ω",
    "chi": "Heat diffusivity χ_i",
    "neoclassical_chi": "Neoclassical χ_i",
    "R_over_LT": "R₀/L_T",
    "K2": "K₂",
    "K2_Chang_Hinton": "K₂ of Chang and Hinton",
    "nu_star": f"{text.NU}*",
    "power": "Power carried",
    "power_input": "Input power",
    "power_storage": "Power stored",
    "power_imbalance": "Imbalance, over the input",
    "power_strict_imbalance": "Strict imbalance, over the input",
}
HEADLINES = {
    "zonal": ("residual", "frequency", "growth_rate"),
    "linear": ("growth_rate", "frequency"),
    "turbulence": ("chi", "heat_flux", "electron_heat_flux", "power_imbalance", "R_over_LT"),
    "neoclassical": ("chi", "K2", "flow_coefficient"),
}
MOST_HEADLINES = 3
TITLES = {
    "zonal": "Decay of a zonal flow",
    "linear": "Linear modes",
    "turbulence": "Turbulence",
    "neoclassical": "Neoclassical transport",
}
LOSSES = ("sink", "boundary", "storage", "source", "dissipation", "background", "collisions")
ENDINGS = {
    "running": "It is still going, or was killed. These are its samples so far.",
    "interrupted": "It was interrupted.",
    "blow_up": "It blew up.",
    "failed": "It failed.",
}


def label_of(name: str) -> str:
    plain = name.replace("power_", "power lost to ").replace("_", " ").capitalize()
    return LABELS.get(name, plain)


def title_of(inputs: dict[str, Any]) -> str:
    title = TITLES[inputs["run"]]
    if "heating" in inputs:
        title = f"Flux-driven {title.lower()}"
    return title + (" with kinetic electrons" if is_hybrid(inputs) else "")


def is_hybrid(inputs: dict[str, Any]) -> bool:
    return bool(inputs.get("electrons", {}).get("model") == "hybrid")


def ending_of(summary: dict[str, Any]) -> str:
    if summary["status"] == "completed":
        return ""
    return text.sentences(ENDINGS.get(summary["status"], summary["status"]), summary["message"])


def rate_of(summary: dict[str, Any]) -> str:
    return f"{text.number(summary['rate']['cell_steps_per_second'], 3)} cell-steps/s"


def in_si(run: PlasmaRun, name: str) -> str:
    result = run.results[name]
    factor = run.summary.get("si", {}).get("factors", {}).get(result.units)
    if factor is None:
        return ""
    value = text.with_error(result.mean * factor["value"], result.error * factor["value"])
    return f"{value} {text.units(factor['units'])}"


def one_panel(title: str, caption: str, draw: Callable[[Axes], None]) -> Plot:
    return Plot(title, caption, lambda figure: draw(figure.subplots()))


def two_panels(title: str, caption: str, draw: Callable[[Sequence[Axes]], None]) -> Plot:
    def fill(figure: Figure) -> None:
        draw(list(figure.subplots(2, sharex=True)))
        figure.align_ylabels()

    return Plot(title, caption, fill)


def means(run: PlasmaRun, title: str, ylabel: str, curves: dict[str, str | None]) -> Plot:
    def draw(axes: Axes) -> None:
        for name, label in curves.items():
            plots.draw_mean(axes, run, name, label)
        plots.against_time(axes, run, ylabel)

    inner, outer = run.summary["inputs"]["output"]["r"]
    caption = f"Over {inner:.3g} < r/a < {outer:.3g}."
    return one_panel(title, caption + " Dashes mark the window's mean." * bool(run.results), draw)


def cross_section(run: PlasmaRun) -> Item:
    found = plots.last_plane(run)
    if found is None:
        return Absent("Cross-section", "the run took no plane; `output.planes` adds early ones.")
    plane, when = found
    caption = f"The potential in the poloidal plane, at {when}."

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("compressed")  # which centres a tall plasma
        plots.draw_plane(figure.subplots(), run, plane)

    return Plot("Cross-section", caption, draw)


def heat_flux_map(run: PlasmaRun) -> Plot:
    drifts = "both drifts" if "collisions" in run.summary["inputs"] else f"the E{text.TIMES}B drift"
    caption = f"The ions' heat flux by {drifts}. Red is outwards."
    return one_panel("Radius-time map", caption, partial(plots.draw_heat_flux, run=run))


def field_map(run: PlasmaRun) -> Plot:
    values, label = run.arrays["radial_field"], r"$E_r$ [$T_\mathrm{ref}/e\rho_i$]"
    draw = partial(plots.draw_map, run=run, values=values, label=label)
    return one_panel("Radial field", "Averaged over each surface, by radius and time.", draw)


def temperature(run: PlasmaRun) -> Plot:
    caption = f"Averaged over each surface, {plots.late_samples(run)[1]}."
    return one_panel("Temperature", caption, partial(plots.draw_temperature, run=run))


def power_items(run: PlasmaRun) -> list[Item]:
    if "heating" not in run.summary["inputs"]:
        return []
    when = plots.late_samples(run)[1]
    caption = f"Through each surface, {when}. It means nothing in the buffers and the sink."
    carried = one_panel("Power carried", caption, partial(plots.draw_power, run=run))
    if "power_input" not in run.results:
        return [carried, Absent("Power balance", "the run stopped before `time.window` closed.")]

    def draw(axes: Axes) -> None:
        names = [name for name in (*LOSSES, "passing") if f"power_{name}" in run.results]
        terms = np.array([run.results[f"power_{name}"].mean for name in names])
        shares = np.append(terms / run.results["power_input"].mean, 0)
        shares[-1] = run.results["power_imbalance"].mean
        bars(axes, [*names, "unexplained"], 100 * shares, [text.percent(s) for s in shares])
        axes.axvline(0, color="black", linewidth=0.7)
        axes.set_xlabel("share of the input [%]")

    caption = "Where the heating goes, over the window. In a steady state nothing is stored."
    return [carried, one_panel("Power balance", caption, draw)]


def turbulence_items(run: PlasmaRun) -> list[Item]:
    when = plots.late_samples(run)[1]
    curves: dict[str, str | None] = {"chi": "turbulent"}
    if "collisions" in run.summary["inputs"]:
        curves["neoclassical_chi"] = "neoclassical"
    items = [
        means(run, "Heat diffusivity", plots.CHI, curves),
        one_panel(
            "Spectrum",
            f"Each toroidal mode's share of the volume average of φ², {when}.",
            partial(plots.draw_spectrum, run=run, name="mode_power"),
        ),
        heat_flux_map(run),
        cross_section(run),
        field_map(run),
        temperature(run),
        *power_items(run),
    ]
    if is_hybrid(run.summary["inputs"]):
        curves = {"heat_flux": "ions", "electron_heat_flux": "electrons"}
        items.append(means(run, "Heat flux by species", f"$Q$ {plots.HEAT_FLUX}", curves))
        units = r"$\Gamma$ [$n_\mathrm{ref} v_{ti} \rho_*^2$]"
        items.append(means(run, "Particle flux", units, {"particle_flux": "ions"}))
    return items


def neoclassical_items(run: PlasmaRun) -> list[Item]:
    when = plots.late_samples(run)[1]
    return [
        means(run, "Heat diffusivity", plots.CHI, {"chi": "by both drifts"}),
        means(run, "Flow coefficient", "$k$", {"flow_coefficient": None}),
        one_panel(
            "Heat coefficient",
            f"K₂ with each surface's own values, between the buffers, {when}.",
            partial(plots.draw_k2, run=run),
        ),
        heat_flux_map(run),
        *([temperature(run), *power_items(run)] if "heating" in run.summary["inputs"] else []),
    ]


def zonal_items(run: PlasmaRun) -> list[Item]:
    caption = "The starting wave's amplitude in the radial field."
    if run.results:
        misfit = text.number(run.summary["mode"]["misfit"], 2)
        caption += f" The fit is a constant and one damped wave, and leaves an r.m.s. of {misfit}."
    return [
        one_panel("Zonal flow", caption, partial(plots.draw_zonal_fit, run=run)),
        field_map(run),
    ]


def linear_items(run: PlasmaRun) -> list[Item]:
    modes = run.summary["modes"]
    spectrum: Item = two_panels(
        "Spectrum",
        "Growth rate and frequency over the window. Hollow points have not settled.",
        partial(plots.draw_rates, run=run),
    )
    if len(modes) == 1:
        spectrum = Absent("Spectrum", "the run has one mode; give `domain.n` a list.")
    elif all(mode["growth_rate"] is None for mode in modes):
        spectrum = Absent("Spectrum", "the run stopped before `time.window` closed.")
    some = f" These are the {plots.MOST_MODES} fastest." * (len(modes) > plots.MOST_MODES)
    fits = " Dotted lines have the slope of the growth rate." * bool(run.results)
    growth = "The potential's amplitude." + fits + some
    settling = "The rates between samples, which are flat once a mode has settled." + some
    rows = [
        (
            str(mode["n"]),
            text.number(mode["k_theta_rho"], 3),
            *(text.with_error(mode[k], mode[f"{k}_error"]) for k in ("growth_rate", "frequency")),
            "no" if mode["doubts"] or mode["growth_rate"] is None else "yes",
        )
        for mode in modes
    ]
    rates = (f"{label_of(name)}, v_ti/R₀" for name in ("growth_rate", "frequency"))
    header = ("n", f"k_θ {text.RHO}_i", *rates, "Settled")
    return [
        spectrum,
        cross_section(run),
        one_panel("Growth", growth, partial(plots.draw_growth, run=run)),
        two_panels("Settling", settling, partial(plots.draw_settling, run=run)),
        Table(
            "Modes; an error is half the difference between the window's halves",
            header,
            rows,
            numeric=range(1, 5),
        ),
    ]


def results_table(run: PlasmaRun) -> list[Item]:
    if not run.results or run.kind in {"linear", "zonal"}:
        return []
    has_si = "si" in run.summary
    rows = [
        (label_of(name), text.estimate(one), text.units(one.units), *[in_si(run, name)] * has_si)
        for name, one in run.results.items()
    ]
    header = ("", "Mean ± standard error", "Units", *["In SI"] * has_si)
    return [Table("Averages over the window", header, rows, numeric=(1, 3), symbolic=(0, 2))]


def headlines(run: PlasmaRun) -> list[Headline]:
    low, high = plots.window_of(run)
    window = f"t = {low:.4g} to {high:.4g}"
    if not run.results:
        note = f"Results are taken over {window}, which the run has not covered."
        return [Headline("Time reached", text.number(run.arrays["time"][-1]), "R₀/v_ti", note)]
    names = [name for name in HEADLINES[run.kind] if name in run.results][:MOST_HEADLINES]
    items = []
    for name in names:
        one, note = run.results[name], in_si(run, name) or f"over {window}"
        items.append(Headline(label_of(name), text.estimate(one), text.units(one.units), note))
    if run.kind == "linear":
        mode = run.summary["mode"]
        note = f"k_θ {text.RHO}_i = {mode['k_theta_rho']:.3g}"
        label = "Fastest mode" if len(run.summary["modes"]) > 1 else "Mode"
        items.append(Headline(label, f"n = {mode['n']}", note=note))
    return items


def plasma_report(run: PlasmaRun) -> Report:
    items_of = {
        "zonal": zonal_items,
        "linear": linear_items,
        "turbulence": turbulence_items,
        "neoclassical": neoclassical_items,
    }[run.kind]
    early = Absent("Plots", "the run stopped before its second sample; lower `output.interval`.")
    inputs = run.summary["inputs"]
    size = text.number(inputs["equilibrium"]["inverse_rho_star"])
    return Report(
        kind="Gyrokinetic plasma",
        title=f"{title_of(inputs)}, at 1/{text.RHO}* = {size}",
        headlines=headlines(run),
        results=[*items_of(run), *results_table(run)] if run.arrays["time"].size > 1 else [early],
        rate=rate_of(run.summary),
        extent=f"{text.counted(run.summary['cells'], 'cell')}, to t = {run.arrays['time'][-1]:.4g}",
        ending=ending_of(run.summary),
        doubts=run.doubts,
    )
