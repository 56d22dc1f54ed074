"""The report of a transport run."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..results import Estimate, TransportRun
from ..results.run import Array
from . import text
from .content import Absent, Headline, Item, Plot, Report, Table
from .drawing import BLUE, bars, height_for_bars, legend

MOST_BINS, MOST_BARS, MOST_ROWS = 500, 15, 500
LOGARITHMIC_FROM = 200  # the highest bin over the lowest
ENERGY_UNITS = (("TeV", 1e6), ("GeV", 1e3), ("MeV", 1.0), ("keV", 1e-3), ("eV", 1e-6))


def draw_histogram(axes: Axes, edges: Array, values: Array, errors: Array) -> None:
    axes.stairs(values, edges, fill=True, color=BLUE, alpha=0.1, linewidth=0)
    low = np.maximum(values - errors, 0)
    axes.stairs(values + errors, edges, baseline=low, fill=True, color=BLUE, alpha=0.3, linewidth=0)
    axes.stairs(values, edges, color=BLUE, linewidth=1)
    axes.set_xlim(edges[0], edges[-1])
    filled = values[values > 0]
    if filled.size and filled.max() > LOGARITHMIC_FROM * np.median(filled):
        axes.set_yscale("log")
        axes.set_ylim(bottom=filled.min() / 2)
    else:
        axes.set_ylim(bottom=0)


def shower_profile(run: TransportRun) -> Item:
    edges, deposit, error = (run.arrays[f"depth_{part}"] for part in ("edges", "deposit", "error"))
    if not deposit.any():
        return Absent("Shower profile", "nothing was deposited in the range of `--depth`.")
    inputs = run.summary["inputs"]
    is_radial = inputs.get("depth_from", inputs)["direction"] == "isotropic"
    source = "the gun" if "depth_from" not in inputs else "the origin" if is_radial else "the start"
    joined = -(-deposit.size // MOST_BINS)
    starts = np.arange(0, deposit.size, joined)
    bounds = np.append(edges[starts], edges[-1])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        # Neighbouring bins vary together, so their errors add up rather than in quadrature.
        sums = (np.add.reduceat(part, starts) / np.diff(bounds) for part in (deposit, error))
        draw_histogram(axes, bounds, *sums)
        axes.set_xlabel(f"{'distance' if is_radial else 'depth'} from {source} [mm]")
        axes.set_ylabel("deposit per event [MeV/mm]")

    caption = "Mean deposit per unit length, with a band of one standard error."
    if joined > 1:
        caption += f" Bins are joined {joined} at a time, and their errors added."
    if (outside := 1 - deposit.sum() / run.deposit.mean) > 0.001:  # noqa: PLR2004
        caption += f" {text.percent(outside)} of the deposit lies outside this range."
    return Plot("Shower profile", caption, draw)


def spectrum(run: TransportRun) -> Item:
    if run.events == 1:
        return Absent("Spectrum", "the run has one event; raise `--events`.")

    def draw(figure: Figure) -> None:
        axes, deposits = figure.subplots(), run.arrays["deposit"]
        low, high = float(deposits.min()), float(deposits.max())
        if high - low <= 1e-6 * high:
            # Every event is contained, and only rounding tells them apart.
            low, high = (0.99 * low, 1.01 * high) if high > 0 else (0, 1)
        bins = int(np.clip(1.5 * np.sqrt(run.events), 10, 150)) | 1
        counts, edges = np.histogram(deposits, bins, (low, high))
        draw_histogram(axes, edges, counts, np.sqrt(counts))
        axes.axvline(run.deposit.mean, color="black", linestyle="--", linewidth=1, label="mean")
        axes.set_xlim(low - 0.03 * (high - low), high + 0.03 * (high - low))
        axes.locator_params(axis="x", nbins=6)
        if axes.get_yscale() == "linear":
            axes.locator_params(axis="y", integer=True)
        axes.set_xlabel("deposit [MeV]")
        axes.set_ylabel(f"events per {text.number(edges[1] - edges[0], 3)} MeV")
        legend(axes)

    caption = "The energy that each event deposits in all volumes, with Poisson errors."
    return Plot("Spectrum", caption, draw)


def ranked(estimates: dict[str, Estimate]) -> list[tuple[str, Estimate]]:
    return sorted((i for i in estimates.items() if i[1].mean > 0), key=lambda i: -i[1].mean)


def draw_shares(parts: list[tuple[str, Estimate]], total: float, figure: Figure) -> None:
    axes, values = figure.subplots(), np.array([one.mean for _, one in parts])
    bars(axes, [name for name, _ in parts], values, [text.percent(v / total) for v in values])
    axes.set_xlabel("deposit per event [MeV]")


def shares(noun: str, estimates: dict[str, Estimate]) -> list[Item]:
    title, parts = f"Deposit by {noun}", ranked(estimates)
    if not parts:
        return [Absent(title, "nothing was deposited; check `--position` and `--direction`.")]
    total = sum(one.mean for _, one in parts)
    rows = [(n, text.estimate(one), text.percent(one.mean / total)) for n, one in parts[:MOST_ROWS]]
    if len(parts) > MOST_ROWS:
        rows.append((f"{len(parts) - MOST_ROWS:,} more are in summary.json", "", ""))
    caption = f"{len(parts):,} of {text.counted(len(estimates), noun)} took energy."
    if rest := sum(one.mean for _, one in parts[MOST_BARS:]):
        caption += f" Those beyond these {MOST_BARS} have {text.percent(rest / total)} of it."
    if noun == "volume":
        caption += " Each sums its placements, and leaves out its daughters."
    height = height_for_bars(min(len(parts), MOST_BARS))
    header = (noun.capitalize(), "MeV per event", "Share")
    return [
        Plot(title, caption, partial(draw_shares, parts[:MOST_BARS], total), height=height),
        Table(f"{title}, with errors", header, rows, numeric=(1, 2), folded=noun != "volume"),
    ]


def exit_angles(run: TransportRun) -> list[Item]:
    if "angle" not in run.arrays or not run.arrays["angle_fraction"].any():
        return []
    fraction, error = run.arrays["angle_fraction"], run.arrays["angle_error"]
    past = max(10, int(np.flatnonzero(fraction)[-1]) + 2)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        draw_histogram(axes, run.arrays["angle_edges"][: past + 1], fraction[:past], error[:past])
        axes.set(xlabel="angle from the first direction [°]", ylabel="share of events per 0.5°")

    caption = f"The primary left the world in {text.percent(fraction.sum())} of the events."
    return [Plot("Exit angle", caption, draw)]


def killed_tracks(run: TransportRun) -> list[Item]:
    rows = [
        (entry["volume"], entry["reason"], f"{entry['count']:,}", text.number(entry["energy"]))
        for entry in run.summary["killed_tracks"][:MOST_ROWS]
    ]
    header = ("Volume", "Reason", "Tracks", "MeV in all")
    return [Table("Killed tracks", header, rows, numeric=(2, 3))] if rows else []


def headlines(run: TransportRun) -> list[Headline]:
    summary = run.summary
    energy = summary["inputs"]["energy"] or summary["primaries"]["mean_energy"]

    def of_beam(label: str, part: Estimate) -> Headline:
        note = f"{text.percent(part.mean / energy)} of the incoming energy" if energy else ""
        return Headline(f"{label} per event", text.estimate(part), "MeV", note)

    items = [of_beam("Deposit", run.deposit)]
    if run.events > 1 and run.deposit.mean > 0:
        rms = summary["deposit"]["rms"]
        note = f"{text.percent(rms / run.deposit.mean)} of the mean"
        items.append(Headline("R.m.s. of the deposit", text.number(rms, 3), "MeV", note))
    items.append(of_beam("Escaped", run.escaped))
    if run.killed.mean > 0:
        items.append(of_beam("Killed", run.killed))
    steps = sum(summary["steps"].values())
    items.append(Headline("Events", f"{run.events:,}", note=text.counted(steps, "step")))
    if hits := summary.get("hits"):
        items.append(Headline("Hits", f"{hits['count']:,}", note=f"in {hits['file']}"))
    return items


def beam(inputs: dict[str, Any]) -> str:
    if "primaries" in inputs:
        return text.file_name(inputs["primaries"])
    unit, size = next((u for u in ENERGY_UNITS if inputs["energy"] >= u[1]), ENERGY_UNITS[-1])
    particle = {"e-": "electrons", "e+": "positrons", "gamma": "photons"}[inputs["particle"]]
    return f"{inputs['energy'] / size:g} {unit} {particle}"


def transport_report(run: TransportRun) -> Report:
    inputs, rate = run.summary["inputs"], run.summary["rate"]
    return Report(
        kind="Particle transport",
        title=f"{beam(inputs)} in {text.file_name(inputs['geometry'])}",
        headlines=headlines(run),
        results=[
            shower_profile(run),
            spectrum(run),
            *shares("volume", run.volumes),
            *shares("material", run.materials),
            *exit_angles(run),
            *killed_tracks(run),
        ],
        rate=f"{text.number(rate['events_per_second'], 3)} events/s, "
        f"{text.number(rate['steps_per_second'], 3)} steps/s",
    )
