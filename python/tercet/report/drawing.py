"""The style and the strokes that all plots share."""

from __future__ import annotations

import io
import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler
from matplotlib.transforms import ScaledTranslation

from ..results.run import Array
from .content import Plot

# Told apart with any kind of colour vision.
COLOURS = ("#1f6fb2", "#d55e00", "#009e73", "#a8508f", "#e69f00", "#56b4e9", "#555555", "#8c6d31")
BLUE, RED = COLOURS[:2]
GREY, SHADE = "#6b7280", "#eceff3"
WIDTH = 5.4  # inches
MOST_POINTS = 2000
LONGEST_LABEL = 34
STYLE: Any = {
    "font.size": 9.5,
    "axes.prop_cycle": cycler(color=COLOURS * 3, linestyle=np.repeat(["-", "--", ":"], 8).tolist()),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "axes.titlesize": 9.5,
    "axes.formatter.use_mathtext": True,
    "axes.formatter.limits": (-3, 6),
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "errorbar.capsize": 2,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.hashsalt": "tercet",  # the same run gives the same bytes
}
_settings = threading.Lock()


@contextmanager
def own_style() -> Iterator[None]:
    """matplotlib keeps its settings in one global table, which is put back afterwards."""
    fonts = logging.getLogger("matplotlib.font_manager")
    with _settings, mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(STYLE)
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing|Matplotlib currently does not")
        level = fonts.level
        fonts.setLevel(logging.ERROR)
        try:
            with np.errstate(all="ignore"):
                yield
        finally:
            fonts.setLevel(level)


def svg_of(plot: Plot) -> bytes:
    """Letters are outlines, so that the file looks the same wherever it goes."""
    with own_style():
        figure = Figure(figsize=(WIDTH, plot.height), layout="constrained")
        plot.draw(figure)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", dpi=150, metadata={"Date": None})
    return svg.getvalue()


def literal(name: object) -> str:
    """A user's name as matplotlib must be given it to draw it as it is, and short enough to fit."""
    text = "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in str(name))
    if len(text) > LONGEST_LABEL:
        # Names of volumes tend to differ at their ends.
        half = LONGEST_LABEL // 2
        text = f"{text[: half - 1]}…{text[-half:]}"
    # A legend leaves out a label that starts with an underscore.
    guard = "\N{ZERO WIDTH SPACE}" if text.startswith("_") else ""
    return guard + text.replace("$", r"\$")


def finite(values: Array) -> Array:
    """What a blow-up leaves becomes a gap in a curve."""
    return np.where(np.abs(values) < 1e200, values, np.nan)  # noqa: PLR2004


def thinned(x: Array, y: Array) -> tuple[Array, Array]:
    """Keeps the ends, and the least and the greatest of each stretch, so that no spike is lost."""
    if y.size <= MOST_POINTS:
        return x, y
    length = -(-y.size // (MOST_POINTS // 2))
    stretches = np.pad(y, (0, -y.size % length), mode="edge").reshape(-1, length)
    starts = length * np.arange(len(stretches))
    lows = starts + np.where(np.isnan(stretches), np.inf, stretches).argmin(axis=1)
    highs = starts + np.where(np.isnan(stretches), -np.inf, stretches).argmax(axis=1)
    kept = np.unique(np.concatenate([[0, y.size - 1], lows, highs]))
    return x[kept], y[kept]


def curve(axes: Axes, x: Array, y: Array, label: str | None = None, **style: object) -> Line2D:
    y = finite(y)
    options: dict[str, Any] = dict(style)
    if np.count_nonzero(np.isfinite(y)) == 1:
        options.setdefault("marker", "o")
    if y.size > MOST_POINTS // 4:
        options.setdefault("linewidth", 0.8)
    return axes.plot(*thinned(x, y), label=label, **options)[0]


def points(axes: Axes, xy: Array, doubted: Array, label: str | None = None) -> None:
    """`xy` has rows of x, y and the error of y. Doubted points are hollow."""
    x, y, error = xy
    line = axes.errorbar(x, finite(y), finite(error), marker="o", label=label).lines[0]
    hollow = np.where(doubted, finite(y), np.nan)
    axes.plot(x, hollow, "o", color=line.get_color(), markerfacecolor="white", zorder=3)


def level(axes: Axes, span: Sequence[float], value: float, label: str | None = None) -> None:
    """A mean, over the span that it is of."""
    axes.plot(span, [value] * 2, color="black", linestyle="--", linewidth=1, label=label)


def shade(axes: Axes, span: Sequence[float], label: str | None, colour: str = SHADE) -> None:
    """It does not widen the axis, which ends where the data do."""
    low, high = axes.get_xlim()
    if span[0] < high and span[1] > max(low, span[0]):
        axes.axvspan(span[0], span[1], color=colour, linewidth=0, zorder=0, label=label)
        axes.set_xlim(low, high)


def legend(axes: Axes) -> None:
    """Above the axes, where it hides nothing."""
    _, labels = axes.get_legend_handles_labels()
    if labels:
        # Mathematics takes less room than its source.
        longest = max(len(label) // (2 if "\\mathrm" in label else 1) for label in labels)
        columns = max(1, min(4, 66 // (longest + 6)))
        # An axis of very small or large numbers has a power of ten at its top.
        reach = max(map(abs, axes.get_ylim()))
        has_power = axes.get_yscale() == "linear" and not 1e-2 <= reach < 1e6  # noqa: PLR2004
        lift = ScaledTranslation(0, 0.2 if has_power else 0.07, axes.figure.dpi_scale_trans)
        axes.legend(
            loc="lower left",
            bbox_to_anchor=(0, 1),
            bbox_transform=axes.transAxes + lift,
            ncols=columns,
            borderaxespad=0,
            borderpad=0,
            columnspacing=1.3,
            handlelength=1.6,
        )


def bars(axes: Axes, names: Sequence[str], values: Array, notes: Sequence[str]) -> None:
    """One under another, each with a note at its end."""
    places = np.arange(len(names))
    axes.barh(places, values, height=0.68, color=BLUE)
    axes.set_yticks(places, [literal(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    low, high = min(0, float(np.nanmin(values))), max(0, float(np.nanmax(values)))
    axes.set_xlim(low * 1.05, high + 0.22 * (high - low) or 1)
    axes.locator_params(axis="x", nbins=5)
    for place, (value, note) in enumerate(zip(values, notes, strict=True)):
        where = (max(value, 0), place)
        axes.annotate(note, where, (4, 0), textcoords="offset points", va="center", color=GREY)


def height_for_bars(count: int) -> float:
    return max(1.5, 0.75 + 0.25 * count)
