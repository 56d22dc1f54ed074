"""DL_POLY's files as ASE's atoms."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np
from ase import Atoms, units
from ase.constraints import FixAtoms, FixBondLengths, FixConstraint

from tercet._command import warn
from tercet._engine_thread import engine_thread, require_engines
from tercet.ase.sites import IMCON_OF_PBC, NAMES, column, elements, is_classic
from tercet.options import Dialect, StrPath

if TYPE_CHECKING:
    from tercet._engines import _Molecule

TRIANGLE = 3


def fixed_lengths(molecules: list[_Molecule], atoms: Atoms) -> dict[tuple[int, int], float]:
    lengths = {}
    first = 0
    for copies, sites, constraints, bodies in molecules:
        if any(len(body) > TRIANGLE for body in bodies):
            warn("ASE cannot hold rigid bodies of more than three sites, so those are left free")
        sides = [s for b in bodies if len(b) <= TRIANGLE for s in itertools.combinations(b, 2)]
        for _ in range(copies):
            for a, b, length in constraints:
                lengths[first + a, first + b] = length
            for a, b in sides:
                lengths[first + a, first + b] = atoms.get_distance(first + a, first + b, mic=True)
            first += len(sites)
    return lengths


def read_atoms(
    folder: StrPath = ".", *, control: StrPath = "CONTROL", dialect: Dialect | None = None
) -> Atoms:
    """The atoms that `tercet md` would start from, with FIELD's masses, charges and constraints.

    The array "site_names" has FIELD's names. Velocities are CONFIG's if CONTROL restarts from them.
    """
    classic = is_classic(dialect)
    engines = require_engines()
    molecules, imcon, cell, positions, velocities = engine_thread.submit(
        lambda: engines.read_system(folder, control, classic)
    ).result()
    pbc = np.array(next((p for p, key in IMCON_OF_PBC.items() if key == imcon), (True,) * 3))
    cell = cell * pbc[:, None]
    atoms = Atoms(
        numbers=elements(molecules),
        positions=positions + cell.sum(axis=0) / 2,  # ASE's cell has a corner at the origin
        cell=cell,
        pbc=pbc,
        masses=column(molecules, 1),
        charges=column(molecules, 2),
    )
    atoms.new_array(NAMES, column(molecules, 0))
    if len(velocities):
        atoms.set_velocities(velocities / (1000 * units.fs))

    constraints: list[FixConstraint] = []
    if lengths := fixed_lengths(molecules, atoms):
        constraints.append(FixBondLengths(list(lengths), bondlengths=list(lengths.values())))
    if (frozen := column(molecules, 3)).any():
        constraints.append(FixAtoms(mask=frozen))
    atoms.set_constraint(constraints)
    return atoms
