"""Between FIELD's sites and ASE's atoms."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np
from ase.data import atomic_masses, atomic_numbers, chemical_symbols
from numpy.typing import NDArray

from tercet.errors import InputError
from tercet.options import Dialect

if TYPE_CHECKING:
    from tercet._engines import _Molecule

NAMES = "site_names"
IMCON_OF_PBC = {(False, False, False): 0, (True, True, True): 3, (True, True, False): 6}


def is_classic(dialect: Dialect | None) -> bool | None:
    if dialect not in (None, "modern", "classic"):
        raise InputError(f"dialect: found {dialect!r}, expected 'modern' or 'classic'")
    return None if dialect is None else dialect == "classic"


def element_of(name: str, mass: float) -> int:
    """Of the elements that a name may begin with, the nearest in mass: CA is carbon or calcium.

    It is 0 for a shell or a massless site.
    """
    letters = re.sub("[^A-Za-z].*", "", name).capitalize()
    named = [atomic_numbers[s] for s in {letters[:1], letters[:2]} if s in chemical_symbols[1:]]
    if not named:
        named = [z for z in range(1, len(atomic_masses)) if abs(atomic_masses[z] - mass) < 0.05]  # noqa: PLR2004
    nearest = min(named, key=lambda z: abs(atomic_masses[z] - mass), default=0)
    is_whole_name = name == chemical_symbols[nearest]
    return nearest if is_whole_name or mass > atomic_masses[nearest] / 2 else 0


def for_each_atom(molecules: list[_Molecule], values: list[list[Any]]) -> NDArray[Any]:
    """From a value for each site of each molecule."""
    return np.concatenate([np.tile(own, m[0]) for m, own in zip(molecules, values) if own])


def column(molecules: list[_Molecule], index: int) -> NDArray[Any]:
    return for_each_atom(molecules, [[site[index] for site in m[1]] for m in molecules])


def elements(molecules: list[_Molecule]) -> NDArray[np.int_]:
    return for_each_atom(molecules, [[element_of(*site[:2]) for site in m[1]] for m in molecules])
