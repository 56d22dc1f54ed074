"""Hold the converted potentials of copper and silicon against LAMMPS, on small shaken crystals."""

from __future__ import annotations

import argparse
import dataclasses
import tempfile
from pathlib import Path

import numpy as np
from lammps import energy_and_forces
from numpy.typing import NDArray
from run import program_at
from systems import KJ_PER_EV, SYSTEMS, System
from tercet_md import forces_in, run_tercet, write_inputs
from timing import RunError

# Relative. The programs interpolate copper's tables by different rules.
TOLERANCE = {"double": 1e-5, "mixed": 5e-5}
# Its density falls to zero with a kink, which LAMMPS rounds off over two steps of the table.
KINK_WIDTH = 0.02


def clear_of_kink(system: System) -> NDArray[np.bool_]:
    """The atoms with no neighbour there, whose forces can be compared."""
    positions, edge = system.positions(), system.edge()
    apart = positions[:, None] - positions
    depth = system.cutoff - np.linalg.norm(apart - edge * np.round(apart / edge), axis=2)
    in_kink = (depth > 0) & (depth < KINK_WIDTH) & (system.kind == "copper")
    return np.asarray(~in_kink.any(axis=1))


def agrees(options: argparse.Namespace, name: str, folder: Path) -> bool:
    # Enough to carry some of silicon's neighbours into the range of its cutoff function.
    system = dataclasses.replace(SYSTEMS[name], copies=4, steps=0, shake=0.15)
    write_inputs(system, folder, options.potentials)
    energy, forces = energy_and_forces(options.lammps, system, options.potentials, folder)
    compared = clear_of_kink(system)
    passed = True
    for precision, tolerance in TOLERANCE.items():
        command = [options.tercet, "md", f"--device={options.device}", f"--precision={precision}"]
        final = run_tercet(command, folder, folder / precision)["results"]["final"]
        ours = forces_in(folder / precision) / (100 * KJ_PER_EV)
        energy_error = abs(final["potential_energy"] / energy - 1)
        force_error = float(
            np.linalg.norm((ours - forces)[compared]) / np.linalg.norm(forces[compared])
        )
        close = energy_error <= tolerance and force_error <= tolerance
        print(
            f"{system.kind:8} {precision:6} {system.atoms()} atoms, {energy:.6f} eV in LAMMPS:"
            f" energy off by {energy_error:.1e}, forces on {compared.sum()} by {force_error:.1e}"
            + ("" if close else f"; more than {tolerance}")
        )
        passed = passed and close
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tercet", type=program_at, default="build/bin/tercet")
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--lammps", type=program_at, required=True, metavar="LMP")
    parser.add_argument(
        "--potentials", type=lambda text: Path(text).resolve(), required=True, metavar="DIR"
    )
    options = parser.parse_args()
    results = []
    for name in ("copper-1m", "silicon-1m"):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                results.append(agrees(options, name, Path(scratch)))
            except RunError as error:
                raise SystemExit(f"error: {error}") from error
    raise SystemExit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
