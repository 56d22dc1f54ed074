"""Argon, water and molten salt in OpenMM, with the same potentials and cutoffs.

Its set-up is slow, so each system has a process of its own, which sets up and then waits its turn.
"""

from __future__ import annotations

import dataclasses
import importlib
import json
import math
import subprocess
import sys
import time
from typing import Any

import numpy as np
from systems import EXAMPLES, KJ_PER_EV, SYSTEMS, System, Vectors
from timing import RunError, Timing

# Its splines are of order 5. With these its force errors are 1.8e-4 and 3.6e-4.
MESH_POINTS = {
    "argon-32k": 0,
    "argon-1m": 0,
    "water-24k": 56,
    "water-1m": 192,
    "nacl-27k": 64,
    "nacl-216k": 128,
}
SECONDS = 2.5
SECONDS_PER_SAMPLE = 0.4  # of the energy


def add_water(model: Any, pairs: Any, atoms: int) -> None:  # noqa: ANN401
    for oxygen in range(0, atoms, 3):
        model.addParticle(15.9994)
        pairs.addParticle(-0.8476, 0.3166, 0.650)
        for _ in range(2):
            model.addParticle(1.008)
            pairs.addParticle(0.4238, 1, 0)
        for first, second, length in ((0, 1, 0.1), (0, 2, 0.1), (1, 2, 0.1632981)):
            model.addConstraint(oxygen + first, oxygen + second, length)
            pairs.addException(oxygen + first, oxygen + second, 0, 1, 0)


def born_energy() -> str:
    """The example's potential in nm and kJ/mol, for particles that are marked as anions or not."""
    lines = (EXAMPLES / "molten-salt/FIELD").read_text().splitlines()
    a, b, size, c, d = np.array([line.split()[3:] for line in lines if " bhm " in line], float).T
    coefficients = {"A": a * np.exp(b * size), "C": c * 1e-6, "D": d * 1e-8}
    return f"A*exp({-10 * b[0]}*r) - (C + D/r^2)/r^6" + "".join(
        "; {} = select(anion1*anion2, {z}, select(anion1 + anion2, {y}, {x}))".format(
            name, **dict(zip("xyz", KJ_PER_EV * values))
        )
        for name, values in coefficients.items()
    )


def build(name: str) -> tuple[Any, Vectors]:
    """OpenMM's system, and its positions in nm."""
    openmm = importlib.import_module("openmm")
    system = SYSTEMS[name]
    positions = system.positions() / 10
    model, pairs = openmm.System(), openmm.NonbondedForce()
    model.setDefaultPeriodicBoxVectors(*(np.eye(3) * system.edge() / 10).tolist())
    model.addForce(pairs)
    pairs.setNonbondedMethod(pairs.PME if system.mesh else pairs.CutoffPeriodic)
    pairs.setCutoffDistance(system.cutoff / 10)
    pairs.setUseDispersionCorrection(False)
    if system.mesh:
        pairs.setPMEParameters(10 * system.mesh.alpha, *[MESH_POINTS[name]] * 3)
    if system.kind == "water":
        add_water(model, pairs, len(positions))
    elif system.kind == "argon":
        for _ in range(len(positions)):
            model.addParticle(39.948)
            pairs.addParticle(0, 0.3405, 0.996073)
    else:
        born = openmm.CustomNonbondedForce(born_energy())
        born.addPerParticleParameter("anion")
        born.setNonbondedMethod(born.CutoffPeriodic)
        born.setCutoffDistance(system.cutoff / 10)
        model.addForce(born)
        # It sorts each kind of ion apart, so its blocks are tightest if the kinds alternate.
        positions = positions.reshape(system.copies**3, 2, -1, 3).swapaxes(1, 2).reshape(-1, 3)
        for mass, charge in [(22.98977, 1), (35.453, -1)] * (len(positions) // 2):
            model.addParticle(mass)
            pairs.addParticle(charge, 1, 0)
            born.addParticle([float(charge < 0)])
    return model, positions


def serve(name: str, device: str) -> None:
    """Sets up, says so, and runs once a line has come."""
    openmm = importlib.import_module("openmm")
    system: System = SYSTEMS[name]
    model, positions = build(name)
    integrator = openmm.VerletIntegrator(system.timestep)
    # On a GPU it sorts the atoms every 250 steps, so a fair time is of whole such periods.
    platform, properties, period = {
        "gpu": ("CUDA", {"Precision": "mixed", "UseBlockingSync": "false"}, 250),
        "cpu": ("CPU", {"Threads": "1"}, 5),
    }[device]
    context = openmm.Context(
        model, integrator, openmm.Platform.getPlatformByName(platform), properties
    )
    context.setPositions(positions)
    context.setVelocitiesToTemperature(system.temperature, 1)

    def energy() -> float:
        state = context.getState(getEnergy=True)
        total = state.getPotentialEnergy() + state.getKineticEnergy()
        return float(total.value_in_unit(openmm.unit.kilojoule_per_mole))

    integrator.step(2 * period)
    steps, energies = [0], [energy()]
    print("ready", flush=True)
    if not sys.stdin.readline():
        return
    start = time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        steps.append(steps[-1])
        due = time.perf_counter() + SECONDS_PER_SAMPLE
        while time.perf_counter() < due:
            integrator.step(period)
            steps[-1] += period
        energies.append(energy())
    ms_per_step = 1000 * (time.perf_counter() - start) / steps[-1]
    drift = 1000 * np.polyfit(steps, energies, 1)[0] / system.timestep / len(positions)
    if not math.isfinite(drift):
        raise SystemExit("the energy is not finite")
    version = f"OpenMM {openmm.version.short_version}"
    timing = Timing(version, "mixed", ms_per_step, drift, f"{steps[-1]} steps, {platform}")
    print(json.dumps(dataclasses.asdict(timing)))


class OpenmmRun:
    def __init__(self, name: str, device: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-B", __file__, name, device],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def wait_until_ready(self) -> None:
        assert self.process.stdout is not None
        self.process.stdout.readline()

    def time(self) -> Timing:
        answer, _ = self.process.communicate("go\n")
        if self.process.returncode != 0:
            raise RunError(f"OpenMM ended with status {self.process.returncode}")
        return Timing(**json.loads(answer))


if __name__ == "__main__":
    serve(*sys.argv[1:])
