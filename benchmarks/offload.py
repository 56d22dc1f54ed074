"""Time examples/geant4 on TestEm3, with the offload and without it.

A time is that of the whole BeamOn. It includes the offload's start, so the quicker ways are given
more events. Geant4's data must be found, through an activated environment or GEANT4_DATA_DIR.
"""

from __future__ import annotations

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Beam:
    particle: str
    gev: float
    primaries: int
    events: dict[str, int]  # for each thread, by way


BEAMS = {
    "bunch": Beam("e-", 10, 1300, {"geant4": 1, "steps": 2, "cells": 32}),
    "electron": Beam("e-", 10, 1, {"geant4": 100, "steps": 300, "cells": 300}),
    "pion": Beam("pi-", 50, 1, {"geant4": 100, "steps": 100, "cells": 100}),
}
WAYS = ("geant4", "steps", "cells")


def measure(program: Path, beam: Beam, way: str, threads: int) -> tuple[float, str]:
    """Primaries per second, and a line about the run."""
    events = beam.events[way] * threads
    job = f"particle={beam.particle} GeV={beam.gev} primaries={beam.primaries} events={events}"
    job += f" threads={threads} scoring={'cells' if way == 'cells' else 'steps'}"
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [str(program), *job.split()],
            cwd=folder,
            env=os.environ | {"TERCET_OFFLOAD": "off" if way == "geant4" else "auto"},
            capture_output=True,
            text=True,
            check=False,
        )
        timed = re.search(r"The run took (\S+) s", done.stdout)
        if done.returncode != 0 or not timed:
            sys.exit(f"error: {program} {job} failed:\n{done.stderr}")
        with Path(folder, "hits.csv").open() as file:
            argon = list(csv.DictReader(file))[-1]
    seconds = float(timed[1])
    device = re.search(r"offloaded to (.*?)[,;]", done.stdout)
    mean, error = (float(argon[key]) / beam.primaries for key in ("MeV", "error"))
    about = f"{events} events in {seconds:.1f} s; argon {mean:.1f} +- {error:.1f} MeV"
    return events * beam.primaries / seconds, about + (f"; on {device[1]}" if device else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help="the folder of the programs")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--beams", nargs="+", choices=BEAMS, default=list(BEAMS))
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    arguments = parser.parse_args()
    program = arguments.bin.resolve() / "tercet-calorimeter"
    for name in arguments.beams:
        beam = BEAMS[name]
        print(f"{beam.primaries} x {beam.gev} GeV {beam.particle}, {arguments.threads} threads")
        rates: dict[str, float] = {}
        for way in arguments.ways:
            rates[way], about = measure(program, beam, way, arguments.threads)
            ratio = f"{rates[way] / rates['geant4']:6.1f} x" if "geant4" in rates else ""
            print(f"  {way:7}{rates[way]:9.1f} primaries/s {ratio}  ({about})", flush=True)


if __name__ == "__main__":
    main()
