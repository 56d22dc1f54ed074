"""The benchmark systems, and their input files. Lengths are in Å and times in ps."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float64]
EXAMPLES = Path(__file__).resolve().parents[2] / "examples/md"
KJ_PER_EV = 96.48530821

FCC = np.array([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]]) / 2
ANIONS = (FCC + 0.5) % 1
# Names, fractions and edge. MgO has the size that it takes at 3000 K.
CRYSTALS = {
    "argon": (["Ar"] * 4, FCC, 5.71903),
    "copper": (["Cu"] * 4, FCC, 3.615),
    "silicon": (["Si"] * 8, np.vstack([FCC, FCC + 0.25]), 5.431),
    "magnesia": (["Mg"] * 4 + ["O"] * 4 + ["Os"] * 4, np.vstack([FCC, ANIONS, ANIONS]), 4.3764),
}
# The shell model of DL_POLY's TEST08, for one cell.
MAGNESIA = """atoms 12
Mg 24.305 2 4
O 15.7994 0.15 4
Os 0.2 -2.15 4
shell 4
5 9 15.74
6 10 15.74
7 11 15.74
8 12 15.74
finish
vdw 2
Mg Os buck 821.6 0.3242 0
Os Os buck 22764.4 0.149 20.37
close
"""


@dataclass(frozen=True)
class Mesh:
    alpha: float
    points: int
    order: int


@dataclass(frozen=True)
class Job:
    """An ordinary use of DL_POLY: a thermostat, its default Ewald sum, and output."""

    ensemble: str
    like: str  # the system whose cost it is held against
    stretch: float = 1  # of the unit cell


@dataclass(frozen=True)
class System:
    kind: str
    copies: int  # of the unit cell, along each edge
    cutoff: float
    timestep: float
    temperature: float
    mesh: Mesh | None
    steps: int  # two or three seconds' worth on a large GPU
    job: Job | None = None
    shake: float = 0  # the r.m.s. of a random move along each axis

    def unit_cell(self) -> tuple[list[str], Vectors, float]:
        """Names, positions and edge: a crystal's cell, or an example's equilibrated liquid."""
        if self.kind in CRYSTALS:
            names, fractions, edge = CRYSTALS[self.kind]
            return names, fractions * edge, edge
        lines = (EXAMPLES / self.kind / "CONFIG").read_text().splitlines()
        edge = float(lines[2].split()[0])
        positions = np.loadtxt(lines[6::2])
        if self.kind == "water":
            oxygens = positions[::3].repeat(3, axis=0)
            positions -= edge * np.round((positions - oxygens) / edge)
        stretch = self.job.stretch if self.job else 1
        return lines[5::2], positions * stretch, edge * stretch

    def atoms(self) -> int:
        return len(self.unit_cell()[0]) * self.copies**3

    def edge(self) -> float:
        return self.unit_cell()[2] * self.copies

    def positions(self) -> Vectors:
        """By copy, then by atom of the unit cell."""
        _, unit, edge = self.unit_cell()
        corners = np.indices((self.copies,) * 3).reshape(3, -1).T * edge
        sites = np.asarray(corners[:, None] + unit).reshape(-1, 3)
        if self.shake == 0:
            return sites
        return (sites + np.random.default_rng(1).normal(0, self.shake, sites.shape)).round(6)

    def energy_unit(self) -> float:
        """That of its FIELD, in kJ/mol."""
        return 1 if self.kind in ("argon", "water") else KJ_PER_EV


# The salt has the ensemble, cutoff and 98.78 Å cube of DL_POLY's TEST01.
SALT_JOB = Job("nvt hoover 0.01", "nacl-27k", stretch=1.0333969)
WATER_JOB = Job("npt hoover 0.5 2.0", "water-24k")
MAGNESIA_JOB = Job("npt hoover 0.5 1.5", "nacl-27k")

SYSTEMS = {
    "argon-32k": System("argon", 20, 8.5125, 0.01078175, 172.512, None, 50_000),
    "argon-1m": System("argon", 64, 8.5125, 0.01078175, 172.512, None, 5_000),
    "argon-10m": System("argon", 136, 8.5125, 0.01078175, 172.512, None, 5_000),
    "water-24k": System("water", 2, 9, 0.002, 300, Mesh(0.32, 60, 4), 30_000),
    "water-1m": System("water", 7, 9, 0.002, 300, Mesh(0.32, 200, 4), 1_400),
    "nacl-27k": System("molten-salt", 3, 12, 0.001, 1220, Mesh(0.24, 60, 6), 25_000),
    "nacl-216k": System("molten-salt", 6, 12, 0.001, 1220, Mesh(0.24, 120, 6), 6_000),
    "copper-1m": System("copper", 64, 4.95, 0.005, 1600, None, 2_000),
    "silicon-1m": System("silicon", 50, 3.2, 0.001, 1000, None, 3_000),
    "nacl-job": System("molten-salt", 3, 12, 0.001, 500, None, 12_000, SALT_JOB),
    "water-job": System("water", 2, 9, 0.002, 300, None, 12_000, WATER_JOB),
    "mgo-job": System("magnesia", 13, 6, 0.0005, 3000, None, 12_000, MAGNESIA_JOB),
}


def write_molecules(folder: Path, units: str, count: int, molecule: str) -> None:
    (folder / "FIELD").write_text(
        f"Benchmark\nunits {units}\nmolecules 1\nAll\nnummols {count}\n{molecule}"
    )


def write_field(system: System, folder: Path) -> None:
    """The example's force field, with the molecules of all copies."""
    if system.kind == "magnesia":
        write_molecules(folder, "eV", system.copies**3, MAGNESIA)
        return
    example = (EXAMPLES / system.kind / "FIELD").read_text()
    if system.kind == "molten-salt":
        sites = "atoms 1000\nNa+ 22.98977 1 500\nCl- 35.453 -1 500\nfinish\n"
        molecule, count = sites + example[example.index("vdw") :], system.copies**3
    else:
        molecule = example[example.index("atoms") :]
        count = system.atoms() // (3 if system.kind == "water" else 1)
    if system.job and system.kind == "water":
        constraints = molecule[molecule.index("constraints") : molecule.index("finish")]
        molecule = molecule.replace(constraints, "rigid 1\n3 1 2 3\n")
    write_molecules(folder, example.splitlines()[1].split()[1], count, molecule)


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
    if system.job:
        directives = (
            f"ensemble {system.job.ensemble}\npressure 0.001\nscale every 10\n"
            "spme precision 1e-6\nprint 100\nstats 10\nrdf 50\nprint rdf\n"
        )
        frames = frames or 500
    else:
        mesh = system.mesh
        charges = f"spme {mesh.alpha} {f'{mesh.points} ' * 3}{mesh.order}" if mesh else "no elec"
        interval = max(steps // 20, 10)
        directives = (
            f"ensemble nve\n{charges}\nprint {interval}\nstats {interval}\ndump {steps + 1}\n"
        )
    trajectory = f"trajectory 0 {frames} 0\n" if frames else ""
    (folder / "CONTROL").write_text(
        f"Benchmark\ntemperature {system.temperature}\ntimestep {system.timestep}\n"
        f"steps {steps}\nequilibration {steps // 5}\n"
        f"cutoff {system.cutoff}\nrvdw {vdw_cutoff or system.cutoff}\n"
        f"{directives}{trajectory}finish\n"
    )
