"""LAMMPS's potentials for copper and silicon, as FIELD and TABEAM."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from systems import System, Vectors, write_molecules

FILES = {"copper": "Cu_u3.eam", "silicon": "Si.tersoff"}
# A hartree times a bohr in eV Å, as rounded by the format's authors.
CHARGES_TO_ENERGY = 27.2 * 0.529
SILICON_MASS = 28.06


def table(header: str, places: Vectors, values: Vectors) -> str:
    rows = (" ".join(f"{y:.16e}" for y in values[k : k + 4]) for k in range(0, len(values), 4))
    return f"{header} {len(values)} {places[0]:.16e} {places[-1]:.16e}\n" + "\n".join(rows) + "\n"


def write_copper(system: System, source: Path, folder: Path) -> None:
    """The `funcfl` format holds F(density), an effective charge Z(r) and the density, from 0."""
    _, element, grids, *rows = source.read_text().splitlines()
    densities, density_step, distances, step, cutoff = map(float, grids.split())
    values = np.array(" ".join(rows).split(), dtype=np.float64)
    embedding = values[: int(densities)]
    charge, density = values[int(densities) :].reshape(2, int(distances))
    # V = Z²/r has no value at the first point.
    inside = slice(1, round(cutoff / step) + 1)
    r = step * np.arange(distances)[inside]
    (folder / "TABEAM").write_text(
        f"From {source.name}\n3\n"
        + table("pair Cu Cu", r, CHARGES_TO_ENERGY * charge[inside] ** 2 / r)
        + table("dens Cu", r, density[inside])
        + table("embe Cu", density_step * np.arange(densities), embedding)
    )
    molecule = f"atoms 1\nCu {element.split()[1]} 0\nfinish\nmetal 1\nCu Cu eam\nclose\n"
    write_molecules(folder, "eV", system.atoms(), molecule)


def write_silicon(system: System, source: Path, folder: Path) -> None:
    words = [
        word for line in source.read_text().splitlines() for word in line.split("#")[0].split()
    ]
    power, gamma, lambda3, c, d, h, eta, beta, b, attraction, middle, half, a, repulsion = map(
        float, words[3:]
    )
    if (words[:3], power, gamma) != (["Si"] * 3, 3, 1):
        raise ValueError("expected one entry, for Si, with m = 3 and gamma = 1")
    molecule = (
        f"atoms 1\nSi {SILICON_MASS} 0\nfinish\ntersoff 1\n"
        f"Si ters {repulsion} {a} {attraction} {b} {middle - half:.12g}\n"
        f"{middle + half:.12g} {beta} {eta} {c} {d} {h} lambda3 {lambda3}\nSi Si 1 1\nclose\n"
    )
    write_molecules(folder, "eV", system.atoms(), molecule)


def convert(system: System, potentials: Path, folder: Path) -> None:
    source = potentials / FILES[system.kind]
    try:
        (write_copper if system.kind == "copper" else write_silicon)(system, source, folder)
    except (OSError, ValueError, IndexError) as error:
        raise SystemExit(f"error: cannot convert {source}: {error}") from error
