"""The atoms at one step, and REVCON, which holds them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from .files import PinnedFile
from .run import Array

ATOMS_AT_A_TIME = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class Configuration:
    """In DL_POLY's units: ps, Å, Å/ps and 10 J/mol/Å. The origin is the cell's centre.

    Vectors have a row for each atom, and `cell` one for each edge. What the file lacks is None,
    and so is the cell of a system with no boundaries.
    """

    step: int
    time: float
    names: Array
    cell: Array | None
    positions: Array
    velocities: Array | None = None
    forces: Array | None = None

    def __repr__(self) -> str:
        held = [n for n in ("positions", "velocities", "forces") if getattr(self, n) is not None]
        return (
            f"<Configuration: {len(self.names)} atoms at step {self.step}, {self.time:g} ps, "
            f"with {', '.join(held)}>"
        )


def numbers_in(text: bytes) -> Array:
    return np.array(text.split(), dtype=np.float64)


def vectors_in(lines: Sequence[bytes]) -> Array:
    return numbers_in(b" ".join(lines)).reshape(len(lines), 3)


def names_in(lines: Sequence[bytes]) -> Array:
    return np.array([line.split(None, 1)[0].decode(errors="replace") for line in lines], dtype=str)


def atoms_in(lines: Sequence[bytes], level: int) -> list[Array]:
    """The names and each kind of vector, from records of a name's line and `level` + 1 more."""
    each = level + 2
    return [names_in(lines[::each]), *(vectors_in(lines[n::each]) for n in range(1, each))]


def read_revcon(file: PinnedFile) -> Configuration:
    with file.open() as stream:
        stream.readline()
        *counts, _, time = stream.readline().split()
        level, boundary, atoms, step = map(int, counts)
        cell = vectors_in([stream.readline() for _ in range(3)]) if boundary else None
        blocks = []
        for first in range(0, atoms, ATOMS_AT_A_TIME):
            wanted = min(ATOMS_AT_A_TIME, atoms - first) * (level + 2)
            lines = list(islice(stream, wanted))
            if len(lines) < wanted or not lines[-1].endswith(b"\n"):
                raise ValueError(f"it ends before the last of its {atoms} atoms")
            blocks.append(atoms_in(lines, level))
        names, *vectors = (np.concatenate(parts) for parts in zip(*blocks, strict=True))
        return Configuration(step, float(time), names, cell, *vectors)
