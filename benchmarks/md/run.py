"""Time `tercet md` from its files to its files, and measure its force error and energy drift.

On a GPU the default is every system but argon-10m. With --lammps, it is argon-32k and water-24k on
one CPU core, in both precisions, beside that program.
"""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from lammps import time_lammps
from systems import SYSTEMS, Mesh, System, Vectors, write_config, write_control, write_field

KJ_PER_EV = 96.48530821
LINE = 73  # bytes in each line of REVCON


def run_tercet(command: list[str], folder: Path) -> dict[str, Any]:
    """The run's summary, with the peak of its resident memory."""
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([*command, str(folder)], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit((folder / "log").read_text())
    summary: dict[str, Any] = json.loads((folder / "summary.json").read_text())
    return {**summary, "host_bytes": 1024 * usage.ru_maxrss}


def forces_in(folder: Path) -> Vectors:
    lines = np.memmap(folder / "REVCON", dtype=np.uint8, mode="r").reshape(-1, LINE)
    return np.ascontiguousarray(lines[8::4, :60]).view("S20").astype(np.float64)


def force_error(command: list[str], system: System, folder: Path) -> float:
    """Of the last step's forces, against double precision and an Ewald sum converged to 1e-6."""
    exact = folder / "exact"
    exact.mkdir()
    shutil.copy(folder / "FIELD", exact)
    (exact / "CONFIG").symlink_to(folder / "REVCON")
    converged = system
    if system.mesh:
        mesh = Mesh(alpha=0.26, points=round(system.edge() / 0.9), order=10)
        converged = dataclasses.replace(system, cutoff=15, mesh=mesh)
    write_control(converged, exact, 0, vdw_cutoff=system.cutoff)
    run_tercet([*command, "--precision=double"], exact)
    reference = forces_in(exact)
    return float(np.linalg.norm(forces_in(folder) - reference) / np.linalg.norm(reference))


def energy_drift(system: System, summary: dict[str, Any]) -> float:
    """In kJ/mol per atom and ns: the slope of the total energy, after a fifth of the run."""
    slope: float = summary["results"]["averages"]["energy_drift"]
    return 1000 * slope / system.atoms() * (KJ_PER_EV if system.kind == "molten-salt" else 1)


def benchmark(command: list[str], name: str, precision: str, steps: int, frames: int = 0) -> None:
    system = SYSTEMS[name]
    atoms = system.atoms()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_field(system, folder)
        write_config(system, folder)
        write_control(system, folder, steps, frames=frames)
        summary = run_tercet([*command, f"--precision={precision}"], folder)
        timings = summary["timings"]
        print(
            f"{name:10} {precision:6} {atoms:9} atoms {steps:6} steps"
            f" {summary['rate']['ms_per_step']:8.4f} ms/step"
            f"  force error {force_error(command, system, folder):.1e}"
            f"  drift {energy_drift(system, summary):+.1e} kJ/mol/atom/ns"
            f"  list every {steps / summary['list_builds']:.1f}\n"
            f"{'':17} per atom: set-up {1e6 * timings['setup'] / atoms:.3f} us,"
            f" whole run {1e6 * timings['total'] / atoms:.3f} us,"
            f" device {summary['device_bytes'] / atoms:.0f} B,"
            f" host {summary['host_bytes'] / atoms:.0f} B; {summary['device']['name']}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(SYSTEMS)}")
    parser.add_argument("--tercet", default="build/bin/tercet")
    parser.add_argument("--precision", default="mixed", choices=["mixed", "double"])
    parser.add_argument("--frames", type=int, default=0, metavar="N", help="HISTORY every N steps")
    parser.add_argument("--lammps", metavar="LMP", help="the LAMMPS program")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SYSTEMS):
        parser.error(f"unknown system {unknown.pop()}")
    if not options.lammps:
        for name in options.names or [name for name in SYSTEMS if name != "argon-10m"]:
            command = [options.tercet, "md", "--device=gpu"]
            benchmark(command, name, options.precision, SYSTEMS[name].steps, options.frames)
        return
    for name, steps in (("argon-32k", 1000), ("water-24k", 200)):
        for precision in ("double", "mixed"):
            benchmark([options.tercet, "md", "--device=cpu", "--threads=1"], name, precision, steps)
        with tempfile.TemporaryDirectory() as scratch:
            time, version = time_lammps(options.lammps, SYSTEMS[name], steps, Path(scratch))
        print(f"{name:10} double {version}: {time:.4f} ms/step", flush=True)


if __name__ == "__main__":
    main()
