"""The systems in LAMMPS on one CPU core, with the same potentials, cutoffs and mesh."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np
from potentials import FILES, SILICON_MASS
from systems import System, Vectors
from timing import RunError, Timing, output_of

KCAL = 4.184
ARGON = f"""
pair_style lj/cut {{cutoff}}
mass 1 39.948
pair_coeff 1 1 {0.996073 / KCAL} 3.405
neighbor 1.0215 bin
"""
WATER = f"""
pair_style lj/cut/coul/long {{cutoff}}
mass 1 15.9994
mass 2 1.008
pair_coeff * * 0 1
pair_coeff 1 1 {0.650 / KCAL} 3.166
bond_style zero
bond_coeff 1 1.0
angle_style zero
angle_coeff 1 109.4712
special_bonds lj/coul 0 0 0
kspace_style pppm 1e-4
kspace_modify gewald {{mesh.alpha}} order {{mesh.order}} &
  mesh {{mesh.points}} {{mesh.points}} {{mesh.points}}
neighbor 2.0 bin
fix rigid all shake 1e-5 100 0 b 1 a 1
"""
MATERIALS = {
    "copper": 'pair_style eam\npair_coeff 1 1 "{}"\n',
    "silicon": f'mass 1 {SILICON_MASS}\npair_style tersoff\npair_coeff * * "{{}}" Si\n',
}


def data_file(system: System) -> str:
    positions = system.positions()
    box = "".join(f"0 {system.edge()} {axis}lo {axis}hi\n" for axis in "xyz")
    if system.kind != "water":
        atoms = (f"{k + 1} 1 {x} {y} {z}" for k, (x, y, z) in enumerate(positions))
        return f"atoms\n\n{len(positions)} atoms\n1 atom types\n{box}\nAtoms\n\n" + "\n".join(atoms)
    count = len(positions) // 3
    kinds = ["1 -0.8476", "2 0.4238", "2 0.4238"]
    lines = [
        f"water\n\n{3 * count} atoms\n{2 * count} bonds\n{count} angles",
        f"2 atom types\n1 bond types\n1 angle types\n{box}\nAtoms\n",
        *(
            f"{k + 1} {k // 3 + 1} {kinds[k % 3]} {x} {y} {z}"
            for k, (x, y, z) in enumerate(positions)
        ),
        "\nBonds\n",
        *(f"{k + 1} 1 {k // 2 * 3 + 1} {k // 2 * 3 + 2 + k % 2}" for k in range(2 * count)),
        "\nAngles\n",
        *(f"{k + 1} 1 {3 * k + 2} {3 * k + 1} {3 * k + 3}" for k in range(count)),
    ]
    return "\n".join(lines)


def run_lammps(program: str, system: System, script: str, folder: Path) -> str:
    (folder / "data").write_text(data_file(system) + "\n")
    (folder / "in").write_text(script)
    return output_of([program, "-in", "in"], folder, {"OMP_NUM_THREADS": "1"})


def time_lammps(program: str, system: System, folder: Path) -> Timing:
    """Of its main loop, for argon or water."""
    argon = system.kind == "argon"
    script = (
        f"units real\natom_style {'atomic' if argon else 'full'}\nread_data data\n"
        + (ARGON if argon else WATER).format(cutoff=system.cutoff, mesh=system.mesh)
        + ("neigh_modify every 20 delay 0 check no\n" if argon else "neigh_modify delay 5\n")
        + f"velocity all create {system.temperature} 1\nfix move all nve\n"
        + f"timestep {1000 * system.timestep}\nrun {system.steps}\n"
    )
    output = run_lammps(program, system, script, folder)
    seconds = re.search(r"Loop time of (\S+)", output)
    if seconds is None:
        raise RunError(f"LAMMPS gave no time:\n{output[-1000:]}")
    time = 1000 * float(seconds[1]) / system.steps
    return Timing(output.splitlines()[0], "double", time, None, f"{system.steps} steps")


def energy_and_forces(
    program: str, system: System, potentials: Path, folder: Path
) -> tuple[float, Vectors]:
    """Of copper or silicon, from the potential's own file, in eV and eV/Å."""
    script = (
        "units metal\nread_data data\n"
        + MATERIALS[system.kind].format(potentials / FILES[system.kind])
        + 'run 0\nprint "$(pe:%.15g)" file energy\n'
        + "write_dump all custom forces fx fy fz modify sort id format float %.15g\n"
    )
    run_lammps(program, system, script, folder)
    return float((folder / "energy").read_text()), np.loadtxt(folder / "forces", skiprows=9)
