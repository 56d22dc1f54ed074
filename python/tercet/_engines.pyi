from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_Array = NDArray[np.float64]
# Name, mass, charge, and whether it is frozen.
_Site = tuple[str, float, float, bool]
# Copies, sites, constraints with their lengths, and rigid bodies.
_Molecule = tuple[int, list[_Site], list[tuple[int, int, float]], list[list[int]]]

def has_geant4() -> bool: ...
def close_geant4() -> None: ...

class Command:
    def __init__(self, arguments: list[bytes], /) -> None: ...
    def run(self) -> None: ...
    def stop(self) -> None: ...
    # Kind and text; and for "progress", what is done and the total.
    def take_messages(self) -> list[tuple[str, str, int, int]]: ...
    def take_folder(self) -> Path | None: ...

# Gives the molecules, imcon, cell, positions and velocities.
def read_system(
    folder: str | PathLike[str], control: str | PathLike[str], classic: bool | None, /
) -> tuple[list[_Molecule], int, _Array, _Array, _Array]: ...

class Calculator:
    def __init__(
        self,
        folder: str | PathLike[str],
        control: str | PathLike[str],
        classic: bool | None,
        device: str,
        threads: int,
        precision: str,
        /,
    ) -> None: ...
    @property
    def cutoff(self) -> float: ...
    @property
    def is_atomic(self) -> bool: ...
    @property
    def device(self) -> str: ...
    @property
    def types(self) -> list[str]: ...
    @property
    def molecules(self) -> list[_Molecule]: ...
    # Gives the energy, forces, pressure tensor and warnings.
    def evaluate(
        self, imcon: int, cell: _Array, positions: _Array, counts: list[int], /
    ) -> tuple[float, _Array, _Array, list[str]]: ...
