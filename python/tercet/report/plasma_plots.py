"""Draws the parts of a plasma run on given axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..results import PlasmaRun
from ..results.run import Array
from .drawing import GREY, RED, curve, finite, legend, level, points, shade

TIME, RADIUS = "$t$ [$R_0/v_{ti}$]", "$r/a$"
RATE, K_THETA = "[$v_{ti}/R_0$]", r"$k_\theta\rho_i$"
CHI = r"$\chi_i$ [$\rho_i^2 v_{ti}/a$]"
HEAT_FLUX = r"[$n_\mathrm{ref} T_\mathrm{ref} v_{ti} \rho_*^2$]"
POWER = r"power [$n_\mathrm{ref} T_\mathrm{ref} v_{ti} \rho_i^2$]"
MOST_ROWS = 600  # of a map, which has about as many pixels
MOST_MODES = 12
RATE_SYMBOLS = {"growth_rate": r"$\gamma$", "frequency": r"$\omega$"}


def window_of(run: PlasmaRun) -> list[float]:
    return list(run.summary["inputs"]["time"]["window"])


def late_samples(run: PlasmaRun) -> tuple[Array, str]:
    """Those in time.window, or else the last, and the words for them."""
    time, (low, high) = run.arrays["time"], window_of(run)
    places = np.flatnonzero((time >= low - 1e-9 * high) & (time <= high + 1e-9 * high))
    if places.size <= 1:
        return np.array([time.size - 1]), f"at t = {time[-1]:.4g}"
    return places, f"over t = {time[places[0]]:.4g} to {time[places[-1]]:.4g}"


def late_mean(run: PlasmaRun, name: str) -> Array:
    return finite(run.arrays[name][late_samples(run)[0]].mean(axis=0))


def between_buffers(run: PlasmaRun) -> Array:
    inputs, r = run.summary["inputs"], run.arrays["r"]
    inner, outer = inputs["domain"]["r"]
    width = inputs["dissipation"]["buffer_width"] * (outer - inner)
    return np.asarray((r >= inner + width) & (r <= outer - width))


def against_time(axes: Axes, run: PlasmaRun, ylabel: str) -> None:
    axes.set(xlabel=TIME, ylabel=ylabel, xlim=(0, run.arrays["time"][-1]))
    shade(axes, window_of(run), "window")
    legend(axes)


def draw_mean(axes: Axes, run: PlasmaRun, name: str, label: str | None) -> None:
    """A mean over output.r against time, with its average over the window."""
    values = run.arrays[f"mean_{name}"]
    if name == "chi" and run.kind == "neoclassical":
        values = values + run.arrays["mean_neoclassical_chi"]
    line = curve(axes, run.arrays["time"], values, label)
    if name in run.results:
        mean = [run.results[name].mean] * 2
        axes.plot(window_of(run), mean, color=line.get_color(), linestyle="--", linewidth=1)


def colour_scale(values: Array, percentile: float) -> dict[str, Any]:
    """Even about zero, and not set by a few extremes."""
    sizes = np.abs(values[np.isfinite(values)])
    limit = (float(np.percentile(sizes, percentile)) or float(sizes.max())) if sizes.size else 0
    return {"cmap": "RdBu_r", "vmin": -(limit or 1), "vmax": limit or 1, "rasterized": True}


def draw_map(axes: Axes, run: PlasmaRun, values: Array, label: str) -> None:
    time = run.arrays["time"]
    starts = np.arange(0, time.size, -(-time.size // MOST_ROWS))
    counts = np.diff(starts, append=time.size)
    rows = finite(np.add.reduceat(values, starts) / counts[:, None])
    scale = colour_scale(rows[:, between_buffers(run)], 99.5)
    middles = np.add.reduceat(time, starts) / counts
    mesh = axes.pcolormesh(run.arrays["r"], middles, rows, shading="nearest", **scale)
    axes.set(xlabel=RADIUS, ylabel=TIME, ylim=(0, time[-1]))
    axes.spines[:].set_visible(True)
    axes.figure.colorbar(mesh, ax=axes, label=label, extend="both")


def draw_heat_flux(axes: Axes, run: PlasmaRun) -> None:
    flux = run.arrays["heat_flux"]
    if "collisions" in run.summary["inputs"]:
        flux = flux + run.arrays["neoclassical_heat_flux"]
    draw_map(axes, run, flux, f"$Q_i$ {HEAT_FLUX}")


def last_plane(run: PlasmaRun) -> tuple[Array, str] | None:
    """The last finite potential, of a linear run's fastest mode, and the words for it."""
    if "potential" not in run.arrays:
        return None
    planes, mode = run.arrays["potential"], ""
    if run.kind == "linear":
        fastest = np.nan_to_num(run.arrays["growth_rate"], nan=-np.inf).argmax()
        planes, mode = planes[fastest], f" for n = {run.arrays['n'][fastest]}"
    whole = np.flatnonzero(np.isfinite(finite(planes)).all(axis=(1, 2)))
    if whole.size == 0:
        return None
    return planes[whole[-1]], f"t = {run.arrays['plane_time'][whole[-1]]:.4g}{mode}"


def draw_plane(axes: Axes, run: PlasmaRun, plane: Array) -> None:
    if run.kind == "linear":
        values, label = plane / (np.abs(plane).max() or 1), r"$\phi$, over its peak"
    else:
        # The last angle repeats the first.
        values = plane - plane[:, :-1].mean(axis=1, keepdims=True)
        label = r"$e\phi/T_\mathrm{ref}$, less its mean over $\theta$"
    major, height = run.arrays["R"], run.arrays["Z"]
    mesh = axes.pcolormesh(major, height, values, shading="gouraud", **colour_scale(values, 99.8))
    for wall in (0, -1):
        axes.plot(major[wall], height[wall], color=GREY, linewidth=0.6, linestyle="-")
    axes.use_sticky_edges = False
    axes.margins(0.03)
    axes.set(aspect="equal", xlabel="$R/R_0$", ylabel="$Z/R_0$")
    axes.figure.colorbar(mesh, ax=axes, label=label, extend="both")


def draw_spectrum(axes: Axes, run: PlasmaRun, name: str) -> None:
    """`name` is mode_power or radial_power. The first point of each has no wavenumber."""
    is_toroidal = name == "mode_power"
    k, power = run.arrays["k_theta_rho" if is_toroidal else "k_r"], late_mean(run, name)
    power = np.where(power > 0, power, np.nan)
    curve(axes, k[1:], power[1:], r"$n \neq 0$" if is_toroidal else None, marker="o", markersize=3)
    if is_toroidal:
        axes.plot(k[:1], power[:1], "s", color=RED, label="$n = 0$")
    if np.isfinite(power).any():
        axes.set_yscale("log")
    axes.set_xlabel(K_THETA if is_toroidal else r"$k_r\rho_i$")
    axes.set_ylabel(r"$|e\phi/T_\mathrm{ref}|^2$")
    legend(axes)


def mark_regions(axes: Axes, run: PlasmaRun) -> None:
    inputs = run.summary["inputs"]
    inner, outer = inputs["domain"]["r"]
    axes.set(xlabel=RADIUS, xlim=(inner, outer))
    if "heating" in inputs:
        shade(axes, inputs["heating"]["r"], "heating", "#fbe7dc")
    if "sink" in inputs:
        shade(axes, (outer - inputs["sink"]["width"] * (outer - inner), outer), "sink", "#deecf8")
    legend(axes)


def draw_temperature(axes: Axes, run: PlasmaRun) -> None:
    r = run.arrays["r"]
    for name, label in (("temperature", "ions"), ("electron_temperature", "electrons")):
        if name in run.arrays:
            curve(axes, r, late_mean(run, name), label)
    curve(axes, r, run.arrays["temperature"][0], "ions at $t = 0$", color=GREY, linestyle="--")
    axes.set_ylabel(r"$T/T_\mathrm{ref}$")
    mark_regions(axes, run)


def draw_power(axes: Axes, run: PlasmaRun) -> None:
    r, inputs = run.arrays["r"], run.summary["inputs"]
    curve(axes, r, late_mean(run, "surface_power"), "carried")
    drift = late_mean(run, "neoclassical_heat_flux") * run.arrays["area"]
    curve(axes, r, drift, "by the magnetic drift")
    level(axes, inputs["domain"]["r"], inputs["heating"]["power"], "input")
    axes.set_ylabel(POWER)
    mark_regions(axes, run)


def draw_k2(axes: Axes, run: PlasmaRun) -> None:
    inside = between_buffers(run)
    curve(axes, run.arrays["r"][inside], late_mean(run, "K2")[inside], "this run")
    span = run.summary["inputs"]["output"]["r"]
    if "K2_Chang_Hinton" in run.results:
        level(axes, span, run.results["K2_Chang_Hinton"].mean, "Chang and Hinton")
    shade(axes, span, "averaged")
    axes.set(xlabel=RADIUS, ylabel="$K_2$")
    legend(axes)


def draw_rates(panels: Sequence[Axes], run: PlasmaRun) -> None:
    modes = sorted(run.summary["modes"], key=lambda mode: mode["n"])
    doubted = np.array([bool(mode["doubts"]) for mode in modes])
    for axes, (name, symbol) in zip(panels, RATE_SYMBOLS.items(), strict=True):
        keys = ("k_theta_rho", name, f"{name}_error")
        points(axes, np.array([[m[key] for m in modes] for key in keys], dtype=float), doubted)
        axes.set_ylabel(f"{symbol} {RATE}")
    panels[-1].set_xlabel(K_THETA)


def modes_shown(run: PlasmaRun) -> Array:
    """The places of the fastest that have begun."""
    begun = np.flatnonzero(np.isfinite(run.arrays["mode_power"][:, 0]))
    return np.sort(begun[np.argsort(-run.arrays["growth_rate"][begun], kind="stable")][:MOST_MODES])


def draw_growth(axes: Axes, run: PlasmaRun) -> None:
    time, window = run.arrays["time"], np.array(window_of(run))
    for place in modes_shown(run):
        # The run scales a mode down to keep it linear.
        size = np.log(run.arrays["mode_power"][place]) / 2 + run.arrays["log_reduction"][place]
        size -= size[0]
        curve(axes, time, size, f"$n = {run.arrays['n'][place]}$")
        line = np.interp(window[1], time, size)
        line += run.arrays["growth_rate"][place] * (window - window[1])
        axes.plot(window, line, color="black", linestyle=":", linewidth=1)
    against_time(axes, run, r"$\ln\,|\phi(t)/\phi(0)|$")


def draw_settling(panels: Sequence[Axes], run: PlasmaRun) -> None:
    time = run.arrays["time"]
    late = time >= min(window_of(run)[0], time[-1] / 3)
    for axes, (name, symbol) in zip(panels, RATE_SYMBOLS.items(), strict=True):
        rates = finite(run.arrays[f"interval_{name}"][modes_shown(run)])
        for n, rate in zip(run.arrays["n"][modes_shown(run)], rates, strict=True):
            curve(axes, time, rate, f"$n = {n}$")
        # The first transient may be far larger than what the rates settle to.
        if np.isfinite(rates[:, late]).any():
            low, high = np.nanmin(rates[:, late]), np.nanmax(rates[:, late])
            room, (bottom, top) = max(abs(low), abs(high), 0.01), axes.get_ylim()
            axes.set_ylim(max(bottom, low - room), min(top, high + room))
        axes.set(ylabel=f"{symbol} {RATE}", xlim=(0, time[-1]))
        shade(axes, window_of(run), "window")
    legend(panels[0])
    panels[-1].set_xlabel(TIME)


def wave_amplitude(run: PlasmaRun) -> Array:
    """What a zonal run fits: the starting wave's part of the radial field, over its first value."""
    inputs = run.summary["inputs"]
    reach = np.pi / inputs["start"]["k_r"] / inputs["equilibrium"]["inverse_rho_star"]
    inside = np.abs(run.arrays["r"] - np.mean(inputs["domain"]["r"])) <= reach
    field = run.arrays["radial_field"][:, inside]
    overlap = field @ (field[0] - field[0].mean())
    return finite(overlap / overlap[0])


def draw_zonal_fit(axes: Axes, run: PlasmaRun) -> None:
    time, amplitude = run.arrays["time"], wave_amplitude(run)
    curve(axes, time, amplitude, "this run")
    if run.results and np.isfinite(run.residual.mean):
        # The summary has the rates and the residual, but not the wave's size and phase.
        late, rate = late_samples(run)[0], complex(run.growth_rate.mean, run.frequency.mean)
        peak = time[late[-1 if rate.real > 0 else 0]]
        wave = np.exp(rate * (time[late] - peak))
        basis = np.column_stack([wave.real, wave.imag])
        weights = np.linalg.lstsq(basis, amplitude[late] - run.residual.mean, rcond=None)[0]
        curve(axes, time[late], run.residual.mean + basis @ weights, "fit", linestyle="--")
        level(axes, (0, time[-1]), run.residual.mean, "residual")
    against_time(axes, run, "$E_r(t)/E_r(0)$")
