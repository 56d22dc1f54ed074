"""Tercet's force fields for ASE, the Atomic Simulation Environment."""

from tercet.ase.atoms import read_atoms
from tercet.ase.calculator import Tercet

__all__ = ["Tercet", "read_atoms"]
