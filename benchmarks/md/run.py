"""Time `tercet md` beside its peers, and measure its force error and energy drift.

On a GPU the default is every system but argon-10m, in mixed precision; copper and silicon need
--potentials. On one CPU core it is argon-32k and water-24k, in both precisions. Each peer runs
the systems that it has a setting for. All inputs are made first, and then one program runs at a
time.
"""

from __future__ import annotations

import argparse
import dataclasses
import importlib.util
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from gromacs import SETTINGS, prepare_gromacs, time_gromacs
from lammps import time_lammps
from openmm_peer import MESH_POINTS, OpenmmRun
from potentials import FILES
from systems import SYSTEMS, System
from tercet_md import time_tercet, write_inputs
from timing import RunError, Timing

CPU_STEPS = {"argon-32k": 1000, "water-24k": 500}
OTHER_CPU_STEPS = 100


def program_at(text: str) -> str:
    """Absolute, since programs are run in their own folders."""
    found = shutil.which(text)
    if found is None:
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return str(Path(found).absolute())


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help=f"of {', '.join(SYSTEMS)}")
    add("--tercet", type=program_at, default="build/bin/tercet")
    add("--device", choices=["gpu", "cpu"], help="a GPU unless --lammps is given, or one CPU core")
    add("--precision", choices=["mixed", "double", "both"])
    add("--steps", type=int, metavar="N", help="for Tercet and LAMMPS, in place of each system's")
    add("--frames", type=int, default=0, metavar="N", help="HISTORY every N steps")
    add("--potentials", type=Path, metavar="DIR", help=f"holds {' and '.join(FILES.values())}")
    add("--gromacs", type=program_at, metavar="GMX", help="the GROMACS program")
    add("--openmm", action="store_true", help="the OpenMM that this Python imports")
    add("--lammps", type=program_at, metavar="LMP", help="the LAMMPS program, on one CPU core")
    options = parser.parse_args()
    options.device = options.device or ("cpu" if options.lammps else "gpu")
    options.precision = options.precision or ("both" if options.device == "cpu" else "mixed")
    if options.lammps and options.device == "gpu":
        parser.error("LAMMPS is timed only with --device cpu")
    if options.openmm and importlib.util.find_spec("openmm") is None:
        parser.error(f"{sys.executable} cannot import openmm")
    if options.steps is not None and options.steps < 1:
        parser.error("--steps must be at least 1")
    for name in options.names:
        if name not in SYSTEMS:
            parser.error(f"unknown system {name}")
        if SYSTEMS[name].kind in FILES and not options.potentials:
            parser.error(f"{name} needs --potentials, with LAMMPS's {FILES[SYSTEMS[name].kind]}")
    return options


def chosen_systems(options: argparse.Namespace) -> dict[str, System]:
    """A job brings the system that it is held against, which comes before it."""
    names = options.names
    if not names and options.device == "cpu":
        names = list(CPU_STEPS)
    elif not names:
        names = [
            name
            for name, system in SYSTEMS.items()
            if name != "argon-10m" and (options.potentials or system.kind not in FILES)
        ]
    chosen = {}
    for wanted in names:
        job = SYSTEMS[wanted].job
        for name in (job.like, wanted) if job else (wanted,):
            on_gpu = options.device == "gpu"
            steps = SYSTEMS[name].steps if on_gpu else CPU_STEPS.get(name, OTHER_CPU_STEPS)
            chosen[name] = dataclasses.replace(SYSTEMS[name], steps=options.steps or steps)
    return chosen


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.systems = chosen_systems(options)
        self.gromacs: dict[str, Future[None]] = {}
        self.openmm: dict[str, OpenmmRun] = {}
        self.times: dict[tuple[str, str], float] = {}  # by system and precision
        self.failed = False

    def prepare(self) -> None:
        options = self.options
        inputs = []
        with ProcessPoolExecutor() as pool:
            for name, system in self.systems.items():
                folder = self.scratch / name
                folder.mkdir()
                if options.gromacs and name in SETTINGS[options.device]:
                    self.gromacs[name] = pool.submit(
                        prepare_gromacs, options.gromacs, system, folder
                    )
                inputs.append(
                    pool.submit(write_inputs, system, folder, options.potentials, options.frames)
                )
            if options.openmm:
                names = [name for name in self.systems if name in MESH_POINTS]
                self.openmm = {name: OpenmmRun(name, options.device) for name in names}
        for written in inputs:
            written.result()
        for run in self.openmm.values():
            run.wait_until_ready()

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        try:
            yield
        except RunError as error:
            print(f"error: {name}: {error}", file=sys.stderr, flush=True)
            self.failed = True

    def peers_of(self, name: str) -> Iterator[Callable[[], Timing]]:
        options, system, folder = self.options, self.systems[name], self.scratch / name

        def gromacs() -> Timing:
            self.gromacs[name].result()
            return time_gromacs(options.gromacs, name, system, options.device, folder)

        if name in self.gromacs:
            yield gromacs
        if name in self.openmm:
            yield self.openmm[name].time
        if options.lammps and name in CPU_STEPS:
            yield lambda: time_lammps(options.lammps, system, folder)

    def report_peer(self, name: str, peer: Timing) -> None:
        drift = "" if peer.drift is None else f"  drift {peer.drift:+.1e} kJ/mol/atom/ns"
        ours = self.times.get((name, peer.precision))
        ratio = f"  Tercet takes {ours / peer.ms_per_step:.2f} times as long" if ours else ""
        print(
            f"{name:10} {peer.precision:6} {peer.program}: {peer.ms_per_step:.4f} ms/step"
            f"{drift}{ratio}  ({peer.setting})",
            flush=True,
        )

    def report_job(self, name: str, like: str, precision: str) -> None:
        if (like, precision) in self.times:
            job, plain = (self.times[n, precision] / self.systems[n].atoms() for n in (name, like))
            print(f"{'':17} per particle and step: {job / plain:.2f} times {like}", flush=True)

    def time(self, name: str) -> None:
        options, system, folder = self.options, self.systems[name], self.scratch / name
        command = [options.tercet, "md", f"--device={options.device}"]
        command += ["--threads=1"] if options.device == "cpu" else []
        both = options.precision == "both"
        for precision in ("double", "mixed") if both else (options.precision,):
            with self.attempt(name):
                self.times[name, precision] = time_tercet(command, name, system, precision, folder)
                if system.job:
                    self.report_job(name, system.job.like, precision)
        for peer in self.peers_of(name):
            with self.attempt(name):
                self.report_peer(name, peer())
        shutil.rmtree(folder)


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        benchmark.prepare()
        for name in benchmark.systems:
            benchmark.time(name)
    raise SystemExit(1 if benchmark.failed else 0)


if __name__ == "__main__":
    main()
