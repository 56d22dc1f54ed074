"""Draw traces one above the other, each from the start of a step, with exchanges beside kernels.

It needs the perfetto and matplotlib packages, which `make test` puts in .env-dev.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import (  # type: ignore[import-untyped]
    Trace,
    TrackEvent,
)

KERNEL_COLOURS = ("#1f5fa8", "#3fa79a", "#8a63b8", "#9db43c")
OTHER, COPY, EXCHANGE = "#9aa3ad", "#d9822b", "#c23b3b"


@dataclass
class Slice:
    name: str
    category: str
    on_gpu: bool
    rank: int
    start: float  # ms
    end: float = 0


def slices_in(file: Path) -> list[Slice]:
    names: dict[int, str] = {}
    stacks: dict[int, list[Slice]] = defaultdict(list)
    slices = []
    for packet in Trace.FromString(file.read_bytes()).packet:
        event, time = packet.track_event, packet.timestamp / 1e6
        track = event.track_uuid
        if packet.HasField("track_descriptor"):
            names[packet.track_descriptor.uuid] = packet.track_descriptor.name
        elif event.type == TrackEvent.TYPE_SLICE_BEGIN:
            on_gpu = names[track].startswith("GPU")
            rank = track >> 32  # Tercet numbers each rank's tracks from there
            stacks[track].append(Slice(event.name, event.categories[0], on_gpu, rank, time))
        elif event.type == TrackEvent.TYPE_SLICE_END:
            slices.append(stacks[track].pop())
            slices[-1].end = time
    return slices


def excerpt(file: Path, steps: int) -> tuple[list[Slice], float]:
    """The slices of the steps that take the median time, from their start, and that time."""
    slices = slices_in(file)
    starts = sorted(one.start for one in slices if one.category == "step" and one.rank == 0)
    if len(starts) <= steps:
        sys.exit(f"error: {file} has {len(starts)} steps, expected more than {steps}")
    spans = sorted(zip(starts, starts[steps:]), key=lambda span: span[1] - span[0])
    start, end = spans[(len(spans) - 1) // 2]
    # With a GPU, the host's kernel slices are only launches.
    has_gpu = any(one.on_gpu for one in slices)
    shown = [
        Slice(
            s.name, s.category, s.on_gpu, s.rank, max(s.start - start, 0), min(s.end, end) - start
        )
        for s in slices
        if s.end > start and s.start < end
        if s.category in {"copy", "exchange"} or (s.category == "kernel" and s.on_gpu == has_gpu)
    ]
    return shown, end - start


def kernel_colours(slices: list[Slice]) -> dict[str, str]:
    """For the kernels that take the most time."""
    totals: dict[str, float] = defaultdict(float)
    for one in slices:
        if one.category == "kernel":
            totals[one.name] += one.end - one.start
    return dict(zip(sorted(totals, key=lambda name: -totals[name]), KERNEL_COLOURS))


def draw(axes: Axes, slices: list[Slice], colours: dict[str, str]) -> None:
    several = any(one.rank > 0 for one in slices)
    rows: dict[str, list[Slice]] = defaultdict(list)
    order = {"kernel": 0, "copy": 1, "exchange": 2}
    for one in sorted(slices, key=lambda s: (s.rank, order[s.category], s.name)):
        label = "kernels" if one.category == "kernel" else one.name
        rows[f"rank {one.rank}: {label}" if several else label].append(one)
    plain = {"kernel": OTHER, "copy": COPY, "exchange": EXCHANGE}
    for place, row in enumerate(rows.values()):
        row.sort(key=lambda s: s.start - s.end)  # so that short kernels show beside long ones
        axes.broken_barh(
            [(one.start, one.end - one.start) for one in row],
            (place - 0.4, 0.8),
            facecolors=[colours.get(one.name, plain[one.category]) for one in row],
            snap=False,
        )
    axes.set_yticks(range(len(rows)), list(rows))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("traces", type=Path, nargs="+", help="each is titled with its name")
    parser.add_argument("--steps", type=int, default=1)
    options = parser.parse_args()
    excerpts = [excerpt(file, options.steps) for file in options.traces]
    colours = kernel_colours([one for slices, _ in excerpts for one in slices])
    size = (10, 0.8 + 1.9 * len(excerpts))
    figure, panels = plt.subplots(
        len(excerpts), sharex=True, squeeze=False, figsize=size, layout="constrained"
    )
    for axes, file, (slices, length) in zip(panels[:, 0], options.traces, excerpts):
        draw(axes, slices, colours)
        axes.set_title(f"{file.stem}: {length / options.steps:.3g} ms a step", loc="left")
        axes.axvline(length, color="black", linewidth=0.8, linestyle=":")
    panels[-1, 0].set(xlabel="ms", xlim=(0, 1.005 * max(length for _, length in excerpts)))
    keys = [Patch(color=c, label=name) for name, c in {**colours, "other kernels": OTHER}.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    figure.savefig(options.picture, dpi=120)


if __name__ == "__main__":
    main()
