"""A system in `tercet md`, from its files to its files."""

from __future__ import annotations

import dataclasses
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from potentials import FILES, convert
from systems import Mesh, System, Vectors, write_config, write_control, write_field
from timing import RunError

LINE = 73  # bytes in each line of REVCON


def write_inputs(system: System, folder: Path, potentials: Path, frames: int = 0) -> None:
    if system.kind in FILES:
        convert(system, potentials, folder)
    else:
        write_field(system, folder)
    write_config(system, folder)
    write_control(system, folder, system.steps, frames=frames)


def run_tercet(command: list[str], folder: Path, out: Path) -> dict[str, Any]:
    """The run's summary, with the peak of its resident memory."""
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([*command, str(folder), f"--out={out}"], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RunError((folder / "log").read_text())
    summary: dict[str, Any] = json.loads((out / "summary.json").read_text())
    return {**summary, "host_bytes": 1024 * usage.ru_maxrss}


def forces_in(folder: Path) -> Vectors:
    lines = np.memmap(folder / "REVCON", dtype=np.uint8, mode="r").reshape(-1, LINE)
    return np.ascontiguousarray(lines[8::4, :60]).view("S20").astype(np.float64)


def force_error(command: list[str], system: System, folder: Path, out: Path) -> float:
    """Of the last step's forces, against double precision and an Ewald sum converged to 1e-6."""
    exact = out / "exact"
    exact.mkdir()
    for name in ("FIELD", "TABEAM"):
        (exact / name).symlink_to(folder / name)
    (exact / "CONFIG").symlink_to(out / "REVCON")
    converged = system
    if system.mesh or system.job:
        mesh = Mesh(alpha=0.26, points=round(system.edge() / 0.9), order=10)
        converged = dataclasses.replace(system, cutoff=15, mesh=mesh, job=None)
    write_control(converged, exact, 0, vdw_cutoff=system.cutoff)
    run_tercet([*command, "--precision=double"], exact, exact)
    reference = forces_in(exact)
    return float(np.linalg.norm(forces_in(out) - reference) / np.linalg.norm(reference))


def time_tercet(
    command: list[str], name: str, system: System, precision: str, folder: Path
) -> float:
    """Prints what was measured, and returns the milliseconds per step."""
    atoms, out = system.atoms(), folder / precision
    summary = run_tercet([*command, f"--precision={precision}"], folder, out)
    timings = summary["timings"]
    time: float = summary["rate"]["ms_per_step"]
    # The slope of the conserved energy, after a fifth of the run.
    drift = 1000 * summary["results"]["averages"]["energy_drift"] * system.energy_unit() / atoms
    print(
        f"{name:10} {precision:6} {atoms:9} atoms {system.steps:6} steps {time:8.4f} ms/step"
        f"  force error {force_error(command, system, folder, out):.1e}"
        f"  drift {drift:+.1e} kJ/mol/atom/ns"
        f"  list every {system.steps / summary['list_builds']:.1f}\n"
        f"{'':17} per atom: step {1e6 * time / atoms:.3f} ns,"
        f" set-up {1e6 * timings['setup'] / atoms:.3f} us,"
        f" whole run {1e6 * timings['total'] / atoms:.3f} us,"
        f" device {summary['device_bytes'] / atoms:.0f} B,"
        f" host {summary['host_bytes'] / atoms:.0f} B; {summary['device']['name']}",
        flush=True,
    )
    shutil.rmtree(out)
    return time
