"""The benchmark systems, and their input files. Lengths are in Å and times in ps."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float64]
EXAMPLES = Path(__file__).resolve().parents[2] / "examples/md"
ARGON_EDGE = 5.71903


@dataclass(frozen=True)
class Mesh:
    alpha: float
    points: int
    order: int


@dataclass(frozen=True)
class System:
    kind: str
    copies: int  # of the unit cell, along each edge
    cutoff: float
    timestep: float
    temperature: float
    mesh: Mesh | None
    steps: int  # a few seconds' worth on a large GPU

    def unit_cell(self) -> tuple[list[str], Vectors, float]:
        """Names, positions and edge: an fcc cell, or an example's equilibrated liquid."""
        if self.kind == "argon":
            corners = np.array([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
            return ["Ar"] * 4, corners * (ARGON_EDGE / 2), ARGON_EDGE
        lines = (EXAMPLES / self.kind / "CONFIG").read_text().splitlines()
        edge = float(lines[2].split()[0])
        positions = np.loadtxt(lines[6::2])
        if self.kind == "water":
            oxygens = positions[::3].repeat(3, axis=0)
            positions -= edge * np.round((positions - oxygens) / edge)
        return lines[5::2], positions, edge

    def atoms(self) -> int:
        return len(self.unit_cell()[0]) * self.copies**3

    def edge(self) -> float:
        return self.unit_cell()[2] * self.copies

    def positions(self) -> Vectors:
        """By copy, then by atom of the unit cell."""
        _, unit, edge = self.unit_cell()
        corners = np.indices((self.copies,) * 3).reshape(3, -1).T * edge
        return np.asarray(corners[:, None] + unit).reshape(-1, 3)


SYSTEMS = {
    "argon-32k": System("argon", 20, 8.5125, 0.01078175, 172.512, None, 50_000),
    "argon-1m": System("argon", 64, 8.5125, 0.01078175, 172.512, None, 5_000),
    "argon-10m": System("argon", 136, 8.5125, 0.01078175, 172.512, None, 5_000),
    "water-24k": System("water", 2, 9, 0.002, 300, Mesh(0.32, 60, 4), 30_000),
    "water-1m": System("water", 7, 9, 0.002, 300, Mesh(0.32, 200, 4), 2_000),
    "nacl-27k": System("molten-salt", 3, 12, 0.001, 1220, Mesh(0.24, 60, 6), 30_000),
    "nacl-216k": System("molten-salt", 6, 12, 0.001, 1220, Mesh(0.24, 120, 6), 8_000),
}


def write_field(system: System, folder: Path) -> None:
    """The example's force field, with the molecules of all copies."""
    example = (EXAMPLES / system.kind / "FIELD").read_text()
    if system.kind == "molten-salt":
        sites = "atoms 1000\nNa+ 22.98977 1 500\nCl- 35.453 -1 500\nfinish\n"
        molecules, count = sites + example[example.index("vdw") :], system.copies**3
    else:
        molecules = example[example.index("atoms") :]
        count = system.atoms() // (3 if system.kind == "water" else 1)
    units = example.splitlines()[1]
    (folder / "FIELD").write_text(
        f"Benchmark\n{units}\nmolecules 1\nAll\nnummols {count}\n{molecules}"
    )


def write_config(system: System, folder: Path) -> None:
    names = system.unit_cell()[0]
    records = "".join(f"{name}\n%.6f %.6f %.6f\n" for name in names)
    edge = system.edge()
    with (folder / "CONFIG").open("w") as config:
        config.write(f"Benchmark\n0 1\n{edge} 0 0\n0 {edge} 0\n0 0 {edge}\n")
        for row in system.positions().reshape(system.copies**2, -1):
            config.write(records * system.copies % tuple(row.tolist()))


def write_control(
    system: System, folder: Path, steps: int, vdw_cutoff: float | None = None, frames: int = 0
) -> None:
    mesh = system.mesh
    electrostatics = f"spme {mesh.alpha} {f'{mesh.points} ' * 3}{mesh.order}" if mesh else "no elec"
    trajectory = f"trajectory 0 {frames} 0\n" if frames else ""
    interval = max(steps // 20, 10)
    (folder / "CONTROL").write_text(
        f"Benchmark\ntemperature {system.temperature}\nensemble nve\ntimestep {system.timestep}\n"
        f"steps {steps}\nequilibration {steps // 5}\n"
        f"cutoff {system.cutoff}\nrvdw {vdw_cutoff or system.cutoff}\n"
        f"{electrostatics}\nprint {interval}\nstats {interval}\ndump {steps + 1}\n"
        f"{trajectory}finish\n"
    )
