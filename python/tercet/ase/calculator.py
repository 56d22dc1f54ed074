"""The MD engine as an ASE calculator."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from ase import Atoms
from ase.calculators.calculator import Calculator, all_changes
from ase.data import chemical_symbols
from ase.stress import full_3x3_to_voigt_6_stress
from numpy.typing import NDArray

from tercet._command import log, warn
from tercet._engine_thread import engine_thread, require_engines
from tercet.ase.sites import IMCON_OF_PBC, NAMES, column, element_of, elements, is_classic
from tercet.errors import InputError
from tercet.options import Device, Dialect, Precision, StrPath

if TYPE_CHECKING:
    from tercet import _engines

MOST_IMAGES = 100_000
MOST_THREADS = 4096


def cell_of(atoms: Atoms) -> tuple[int, NDArray[np.float64]]:
    """DL_POLY's imcon, and the edges. An open one is a unit vector across the others."""
    imcon = IMCON_OF_PBC.get(tuple(atoms.pbc))
    if imcon is None:
        raise InputError(f"found pbc={atoms.pbc.tolist()}, expected all, none, or x and y alone")
    periodic = type(atoms.cell)(atoms.cell.array * atoms.pbc[:, None])
    if not np.isfinite(periodic.array).all() or not np.isfinite(atoms.positions).all():
        raise InputError("found a position or an edge of the cell that is not finite")
    if np.linalg.matrix_rank(periodic.array) != atoms.pbc.sum():
        raise InputError("found periodic atoms in a flat or missing cell")
    return imcon, periodic.complete().array


class Tercet(Calculator):
    """Energy, forces and stress from the CONTROL and FIELD in a folder, which needs no CONFIG.

    If FIELD has no molecular terms, any atoms of its elements will do, in any cell. Otherwise they
    have to be FIELD's own, in its order, as `read_atoms` gives them.
    """

    implemented_properties = ["energy", "free_energy", "forces", "stress"]  # noqa: RUF012

    def __init__(  # noqa: PLR0913
        self,
        folder: StrPath = ".",
        *,
        control: StrPath = "CONTROL",
        dialect: Dialect | None = None,
        device: Device = "auto",
        precision: Precision = "double",
        threads: int | None = None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if threads is not None and not 1 <= threads <= MOST_THREADS:
            raise InputError(f"threads: found {threads}, expected 1 to {MOST_THREADS}")
        arguments = (folder, control, is_classic(dialect), device, threads or 0, precision)
        engines = require_engines()
        self._engine: _engines.Calculator = engine_thread.submit(
            lambda: engines.Calculator(*arguments)
        ).result()
        log.info("device: %s", self._engine.device)
        molecules = self._engine.molecules
        self._site_names = column(molecules, 0)
        self._site_elements = elements(molecules)
        self._type_of = {name: index for index, name in enumerate(self._engine.types)}
        self._names_of: dict[int, set[str]] = {}
        for name, mass, _, _ in {site for molecule in molecules for site in molecule[1]}:
            self._names_of.setdefault(element_of(name, mass), set()).add(name)
        self._warned: set[str] = set()

    def check_state(self, atoms: Atoms, tol: float = 1e-15) -> list[str]:
        changes: list[str] = super().check_state(atoms, tol)  # type: ignore[no-untyped-call]
        known = {} if self.atoms is None else self.atoms.arrays
        if not np.array_equal(known.get(NAMES, []), atoms.arrays.get(NAMES, [])):
            changes.append(NAMES)
        return changes

    def _name_for(self, element: int, given: str) -> str:
        names = self._names_of.get(element, set())
        if given in names:
            return given
        if len(names) == 1:
            return next(iter(names))
        symbol = chemical_symbols[element]
        if not names:
            raise InputError(f"found {symbol}, expected atoms of FIELD: {', '.join(self._type_of)}")
        raise InputError(
            f"found {symbol}, which in FIELD may be {' or '.join(sorted(names))}; "
            f"name each atom in the array {NAMES!r}"
        )

    def _types(self, atoms: Atoms) -> NDArray[np.int_]:
        given = atoms.arrays.get(NAMES, np.full(len(atoms), ""))
        types = np.zeros(len(atoms), dtype=int)
        for element in np.unique(atoms.numbers):
            own = atoms.numbers == element
            for name in np.unique(given[own]):
                types[own & (given == name)] = self._type_of[self._name_for(element, str(name))]
        return types

    def _require_order(self, atoms: Atoms) -> None:
        if len(atoms) != len(self._site_names):
            raise InputError(f"found {len(atoms)} atoms, expected FIELD's {len(self._site_names)}")
        if NAMES in atoms.arrays:
            wrong = atoms.arrays[NAMES] != self._site_names
        else:
            wrong = (atoms.numbers != self._site_elements) & (self._site_elements != 0)
        if wrong.any():
            index = int(wrong.argmax())
            raise InputError(
                f"found {atoms.symbols[index]} at index {index}, "
                f"expected {self._site_names[index]}, as in FIELD's order"
            )

    def _repeats(self, atoms: Atoms, cell: NDArray[np.float64]) -> NDArray[np.int_]:
        """How often the cell has to be repeated along each edge, to be two cutoffs wide."""
        widths = 1 / np.linalg.norm(np.linalg.inv(cell), axis=0)
        repeats = np.where(atoms.pbc, np.floor(2.0001 * self._engine.cutoff / widths) + 1, 1)
        if repeats.prod() > MOST_IMAGES:
            raise InputError(f"found a cell {widths.min():g} Å wide, which is too thin")
        return repeats.astype(int)

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = all_changes,
    ) -> None:
        super().calculate(atoms, properties, system_changes)  # type: ignore[no-untyped-call]
        self.results = {}
        atoms = self.atoms
        if atoms is None or len(atoms) == 0:
            raise InputError("found no atoms")
        imcon, cell = cell_of(atoms)
        order, repeats, counts = np.arange(len(atoms)), np.ones(3, dtype=int), []
        if self._engine.is_atomic:
            types = self._types(atoms)
            order, repeats = np.argsort(types, kind="stable"), self._repeats(atoms, cell)
            counts = (np.bincount(types, minlength=len(self._type_of)) * repeats.prod()).tolist()
        else:
            self._require_order(atoms)
        shifts = np.array(list(itertools.product(*map(range, repeats)))) @ cell
        # An open direction's cell is drawn about the origin.
        centred = atoms.positions[order] - atoms.positions.mean(axis=0) * ~atoms.pbc
        positions = (centred[:, None] + shifts).reshape(-1, 3)

        energy, forces, pressure, messages = engine_thread.submit(
            lambda: self._engine.evaluate(imcon, cell * repeats[:, None], positions, counts)
        ).result()
        for message in (m for m in messages if m not in self._warned):
            self._warned.add(message)
            warn(message)
        self.results = {
            "energy": energy / len(shifts),
            "free_energy": energy / len(shifts),
            "forces": forces.reshape(len(atoms), -1, 3).mean(axis=1)[np.argsort(order)],
        }
        if atoms.pbc.all():
            self.results["stress"] = -full_3x3_to_voigt_6_stress(pressure)
