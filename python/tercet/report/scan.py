"""The report of a plasma scan."""

from __future__ import annotations

import json
from functools import partial
from itertools import islice

import numpy as np
from matplotlib.axes import Axes

from ..results import PlasmaScan
from . import plasma_plots as plots
from . import text
from .content import Absent, Headline, Item, Report, Table
from .drawing import legend, literal, points
from .plasma import ending_of, label_of, one_panel, rate_of, title_of

MOST_CURVES, MOST_ROWS = 12, 2000
# The results that are drawn, with the titles of their plots and the labels of their axes.
DRAWN = {
    "residual": ("Residual", "residual"),
    "growth_rate": ("Growth rate", rf"$\gamma$ {plots.RATE}"),
    "frequency": ("Frequency", rf"$\omega$ {plots.RATE}"),
    "chi": ("Heat diffusivity", plots.CHI),
    "electron_heat_flux": ("Electron heat flux", f"$Q_e$ {plots.HEAT_FLUX}"),
    "K2": ("Heat coefficient", "$K_2$"),
    "flow_coefficient": ("Flow coefficient", "$k$"),
    "temperature": ("Temperature", r"$T_i/T_\mathrm{ref}$"),
}


def drawn_results(scan: PlasmaScan) -> list[str]:
    return [name for name in DRAWN if name in scan.arrays and np.isfinite(scan.arrays[name]).any()]


def word_for(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return json.dumps(value) if isinstance(value, (list, bool)) else str(value)


def draw_scan(axes: Axes, scan: PlasmaScan, name: str) -> None:
    """Against the longest dimension, with a line for each combination of the others."""
    keys = {key.replace(".", "_"): key for key in scan.keys}
    dimensions, shape = scan.dimensions(name), scan.arrays[name].shape
    longest = int(np.argmax(shape))
    along, others = dimensions[longest], dimensions[:longest] + dimensions[longest + 1 :]
    values = scan.arrays[along]
    is_numeric = np.issubdtype(values.dtype, np.number)
    x = values if is_numeric else np.arange(values.size)
    order = np.argsort(x)
    mean, error, converged = (
        np.moveaxis(scan.arrays[part], longest, -1)[..., order]
        for part in (name, f"{name}_error", "converged")
    )
    for place in islice(np.ndindex(mean.shape[:-1]), MOST_CURVES):
        label = ", ".join(
            f"{keys.get(other, other).rpartition('.')[2]} = "
            + literal(word_for(scan.arrays[other][at].item()))
            for other, at in zip(others, place, strict=True)
        )
        points(axes, np.array([x[order], mean[place], error[place]]), converged[place] == 0, label)
    if not is_numeric:
        labels = [literal(value) for value in values]
        is_crowded = sum(map(len, labels)) > 50  # noqa: PLR2004
        axes.set_xticks(x, labels, rotation=25 * is_crowded, ha="right" if is_crowded else "center")
    axes.set(xlabel=keys.get(along, along), ylabel=DRAWN[name][1])
    legend(axes)


def points_table(scan: PlasmaScan) -> Table:
    names, entries = drawn_results(scan), scan.summary["points"]
    has_n = any("n" in point for point in entries)
    rows = []
    for point in entries[:MOST_ROWS]:
        results = (point.get("results", {}).get(name, {}) for name in names)
        rows.append(
            (
                *(word_for(point["values"][key]) for key in scan.keys),
                *[str(point.get("n", ""))] * has_n,
                *(text.with_error(one.get("mean"), one.get("error")) for one in results),
                "yes" if point["converged"] else f"no: {point['reason']}",
            )
        )
    labels = (", ".join(filter(None, (label_of(n), text.units(scan.units[n])))) for n in names)
    header = (*scan.keys, *["n"] * has_n, *labels, "Converged")
    title = "Points" if len(entries) <= MOST_ROWS else f"The first {MOST_ROWS:,} points"
    return Table(title, header, rows, numeric=range(len(header) - 1 - len(names), len(header) - 1))


def scan_report(scan: PlasmaScan) -> Report:
    converged = scan.arrays["converged"]
    caption = "With errors. Hollow points have not converged."
    if (curves := converged.size // max(converged.shape)) > MOST_CURVES:
        caption += f" These are the first {MOST_CURVES} of {curves:,} curves."
    results: list[Item] = [
        one_panel(DRAWN[name][0], caption, partial(draw_scan, scan=scan, name=name))
        for name in drawn_results(scan)
    ]
    results = results or [Absent("Plots", "no point has a result yet.")]
    entries = scan.summary["points"]
    settled = sum(point["converged"] for point in entries)
    headlines = [Headline("Converged", f"{settled:,} of {len(entries):,}", note="results")]
    for name in drawn_results(scan)[:2]:
        low, high = (text.number(end(scan.arrays[name]), 3) for end in (np.nanmin, np.nanmax))
        units = text.units(scan.units[name])
        headlines.append(Headline(label_of(name), f"{low} to {high}", units, "over the scan"))
    return Report(
        kind="Gyrokinetic plasma · scan",
        title=f"{title_of(scan.summary['inputs'])}, against {' and '.join(scan.keys)}",
        headlines=headlines,
        results=[*results, points_table(scan)],
        rate=rate_of(scan.summary),
        ending=ending_of(scan.summary),
    )
