"""Argon and water in GROMACS, with the same potentials and cutoffs, at its fastest settings."""

from __future__ import annotations

import math
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from systems import System
from timing import RunError, Timing, output_of

# It prunes its list only under a thermostat, so argon has one that is too weak to act.
THERMOSTAT = "tcoupl = v-rescale\ntc-grps = System\ntau-t = {}\nref-t = {}\nnsttcouple = {}\n"
ARGON = """[ atomtypes ]
Ar 39.948 0 A 0.3405 0.996073
[ moleculetype ]
MOL 0
[ atoms ]
1 Ar 1 MOL Ar 1 0
"""
WATER = """[ atomtypes ]
OW 15.9994 0 A 0.3166 0.650
HW 1.008 0 A 0 0
[ moleculetype ]
MOL 2
[ atoms ]
1 OW 1 MOL OW 1 -0.8476
2 HW 1 MOL HW 1 0.4238
3 HW 1 MOL HW 1 0.4238
[ settles ]
1 1 0.1 0.1632981
[ exclusions ]
1 2 3
2 1 3
3 1 2
"""
# By copies of the liquid. With these its force error is 3.9e-4.
MESH_POINTS = {2: 56, 7: 192}


@dataclass(frozen=True)
class Setting:
    list_interval: int
    steps: int  # that are timed, after a tenth as many that are not
    threads: int = 1
    graphs: bool = False


# Those for a GPU come from a scan on an H100.
SETTINGS = {
    "gpu": {
        "argon-32k": [Setting(100, 50_000, 8, graphs=True)],
        "argon-1m": [Setting(100, 3_000, 16)],
        "water-24k": [Setting(300, 24_000, 16, graphs=True)],
        "water-1m": [Setting(200, 1_000, 16)],
    },
    "cpu": {
        "argon-32k": [Setting(interval, 300) for interval in (25, 50, 100)],
        "water-24k": [Setting(interval, 120) for interval in (20, 40, 60)],
    },
}


def parameters(system: System) -> str:
    cutoff = system.cutoff / 10
    common = (
        f"integrator = md\ndt = {system.timestep}\nnsteps = -1\ncomm-mode = none\n"
        "nstcalcenergy = 1000\nnstenergy = 0\nnstlog = 0\nnstlist = 50\n"
        f"rvdw = {cutoff}\nrcoulomb = {cutoff}\n"
        f"gen-vel = yes\ngen-temp = {system.temperature}\ngen-seed = 1\n"
    )
    if system.mesh is None:
        return common + "coulombtype = cut-off\n" + THERMOSTAT.format(1e6, 86, 1000)
    return (
        common
        + "coulombtype = pme\npme-order = 4\n"
        + f"ewald-rtol = {math.erfc(system.mesh.alpha * system.cutoff)}\n"
        + "".join(f"fourier-n{axis} = {MESH_POINTS[system.copies]}\n" for axis in "xyz")
        + THERMOSTAT.format(2, system.temperature, 100)
    )


def prepare_gromacs(program: str, system: System, folder: Path) -> None:
    """Leaves topol.tpr."""
    molecule, size = (WATER, 3) if system.kind == "water" else (ARGON, 1)
    (folder / "grompp.mdp").write_text(parameters(system))
    (folder / "topol.top").write_text(
        f"[ defaults ]\n1 2\n{molecule}[ system ]\nBenchmark\n"
        f"[ molecules ]\nMOL {system.atoms() // size}\n"
    )
    records = "".join(
        f"    1MOL  {name:>5}    1%12.7f%12.7f%12.7f\n" for name in system.unit_cell()[0]
    )
    with (folder / "conf.gro").open("w") as config:
        config.write(f"Benchmark\n{system.atoms()}\n")
        for row in system.positions().reshape(system.copies**2, -1) / 10:
            config.write(records * system.copies % tuple(row.tolist()))
        config.write(f"{system.edge() / 10:.7f} " * 3 + "\n")
    output_of([program, "grompp", "-maxwarn", "2"], folder, {"OMP_NUM_THREADS": "1"})


def time_setting(
    program: str, system: System, device: str, setting: Setting, folder: Path
) -> Timing:
    interval = setting.list_interval
    warm = interval * math.ceil(setting.steps / 10 / interval)
    threads = min(setting.threads, len(os.sched_getaffinity(0)))
    arguments = (
        f"-nobackup mdrun -noconfout -cpt -1 -notunepme -ntmpi 1 -ntomp {threads} -nb {device}"
        f" -nstlist {interval} -resetstep {warm} -nsteps {warm + setting.steps}"
    )
    if device == "gpu":
        arguments += " -pin on -update gpu" + (" -pme gpu" if system.mesh else "")
    variables = {"OMP_NUM_THREADS": str(threads)} | (
        {"GMX_CUDA_GRAPH": "1"} if setting.graphs else {}
    )
    output_of([program, *arguments.split()], folder, variables)
    log = (folder / "md.log").read_text()
    version = re.search(r"GROMACS version:\s+([\d.]+)", log)
    simd = re.search(r"SIMD instructions:\s+(\S+)", log)
    ns_per_day = re.search(r"Performance:\s+(\S+)", log)
    drift = re.search(r"Conserved energy drift: (\S+) kJ/mol/ps per atom", log)
    if not (version and simd and ns_per_day):
        raise RunError(f"GROMACS's log has no version or no time:\n{log[-1500:]}")
    return Timing(
        f"GROMACS {version[1]}",
        "mixed",
        86_400 * system.timestep / float(ns_per_day[1]),
        1000 * float(drift[1]) if drift else None,
        f"{setting.steps} steps, nstlist {interval}, {simd[1]}, threads {threads}"
        + (", graphs" if setting.graphs else ""),
    )


def time_gromacs(program: str, name: str, system: System, device: str, folder: Path) -> Timing:
    """Of several settings, the fastest is timed afresh, for as many steps as Tercet took."""
    settings = SETTINGS[device][name]
    best = settings[0]
    if len(settings) > 1:
        best = min(
            settings, key=lambda s: time_setting(program, system, device, s, folder).ms_per_step
        )
        best = replace(
            best, steps=best.list_interval * math.ceil(system.steps / best.list_interval)
        )
    return time_setting(program, system, device, best, folder)
