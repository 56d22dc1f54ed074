"""Forecast a step on up to 1,024 GPUs, from one H100's kernel times and message sizes.

The network is an assumption, and so is a perfect balance between the ranks.
"""

from __future__ import annotations

import argparse
import math
from dataclasses import dataclass

COUNTS = (8, 64, 256, 1024)
STAGED = 4.1e9  # bytes a second through pinned memory, measured with messages of 47 MB
NEIGHBOURS = 13  # of a domain's 26, those that it has ghosts from


@dataclass(frozen=True)
class Network:
    bandwidth: float  # bytes a second, for each GPU
    latency: float  # s
    overhead: float  # s for each further message

    def exchange(self, size: float, messages: float) -> float:
        return self.latency + messages * self.overhead + size / self.bandwidth

    def sum(self, ranks: int, size: float = 0) -> float:
        return 2 * (math.log2(ranks) * self.latency + size / self.bandwidth * (1 - 1 / ranks))


@dataclass(frozen=True)
class Liquid:
    """One rank's million atoms, as `measure.py overlap` and its traces give them, in s."""

    alone: float  # a step with no exchange
    hidden: float  # a step that exchanges with itself, with its new lists and ghosts
    pairs: float  # among the rank's own atoms: the work that can hide exchanges
    halo: float  # bytes of positions, and again of forces
    steps_per_list: float
    mesh: int = 0  # points along an edge

    def step(self, ranks: int, network: Network) -> float:
        exchanges = [network.exchange(self.halo, NEIGHBOURS)] * 2
        if self.mesh:
            brick = network.exchange(4 * (self.mesh + 5) ** 3, ranks ** (2 / 3))
            exchanges += [brick, network.exchange(4 * self.mesh**3, ranks)] * 2
        exposed = sum(max(0, time - self.pairs / len(exchanges)) for time in exchanges)
        sums = (2 if self.mesh else 1) * network.sum(ranks)
        # For a new list, all ranks tell each other their leavers, boxes and ghosts.
        relisting = 3 * network.exchange(0, ranks) / self.steps_per_list
        return self.hidden + exposed + sums + relisting

    def ideal(self, _ranks: int) -> float:
        return self.alone


@dataclass(frozen=True)
class Plasma:
    """One grid, on more and more ranks. It is split over mu first."""

    r: int
    theta: int
    alpha: int
    v: int
    mu: int
    rate: float = 1.5e10  # cell-steps a second

    def step(self, ranks: int, network: Network) -> float:
        parts = min(ranks, self.mu)
        planes = self.theta * parts / ranks
        stage = self.ideal(ranks) / 4
        sums = 2 * network.sum(parts, 16 * planes * self.r * (self.alpha / 3 + 1))
        if parts == ranks:
            return 4 * (stage + sums)
        halo = network.exchange(32 * self.mu / parts * (self.r + 4) * self.v * self.alpha, 2)
        exposed = max(0, halo - stage * max(0, 1 - 4 / planes))
        return 4 * (stage + exposed + sums + network.sum(ranks // parts))

    def ideal(self, ranks: int) -> float:
        return self.r * self.theta * self.alpha * self.v * self.mu / self.rate / ranks


PROBLEMS: dict[str, Liquid | Plasma] = {
    "argon": Liquid(0.546e-3, 0.796e-3, 0.30e-3, 1.00e6, 11.3),
    "water": Liquid(2.12e-3, 3.07e-3, 1.02e-3, 1.73e6, 6.7, mesh=200),
    "plasma": Plasma(512, 128, 128, 48, 32),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bandwidth", type=float, default=25, help="GB/s for each GPU")
    parser.add_argument("--latency", type=float, default=5, help="µs")
    parser.add_argument("--overhead", type=float, default=1, help="µs for each message")
    options = parser.parse_args()
    direct = 1e9 * options.bandwidth
    print(f"{'ms a step (efficiency)':22}" + "".join(f"{count:>15} GPUs" for count in COUNTS))
    for name, problem in PROBLEMS.items():
        for path, bandwidth in (("direct", direct), ("staged", min(direct, STAGED))):
            network = Network(bandwidth, 1e-6 * options.latency, 1e-6 * options.overhead)
            times = [(problem.step(n, network), problem.ideal(n)) for n in COUNTS]
            cells = (f"{1e3 * time:.3g} ({ideal / time:.0%})" for time, ideal in times)
            print(f"{name + ', ' + path:22}" + "".join(f"{cell:>20}" for cell in cells))


if __name__ == "__main__":
    main()
