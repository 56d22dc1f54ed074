"""Write the input of a collision cascade in bcc iron.

python examples/md/cascade/prepare.py cascade
tercet md cascade
python examples/md/cascade/report.py cascade
"""

from __future__ import annotations

import argparse
import itertools
import math
from pathlib import Path

import iron

Point = tuple[float, ...]

# Far from the close-packed rows and open channels, along which a recoil would leave the cell.
DIRECTION = (1, 3, 5)
# Steps between the end of equilibration and the impact.
PAUSE = 50

FIELD = """Iron
units eV
molecules 1
Iron
nummols {atoms}
atoms 1
Fe {mass} 0.0
finish
metal 1
Fe Fe eam
close
"""

CONTROL = """A cascade of {energy:g} keV in iron

temperature {temperature:g}
ensemble nve
equilibration steps {equilibration}
scale every 10

impact {atom} {impact_step} {energy:g} {direction}

variable timestep 0.002
mxstep 0.002
mindis 0.02
maxdis 0.05
steps {last_step}

cutoff {cutoff}
no electrostatics

defects {impact_step} 100 0.75
stats every 10
print every 1000
dump 100000

job time 1000000
close time 100
finish
"""


def lattice(cells: int) -> list[Point]:
    """About the origin, with no site on a face of the cell."""
    return [
        tuple((n + offset - cells / 2) * iron.LATTICE_CONSTANT for n in corner)
        for corner in itertools.product(range(cells), repeat=3)
        for offset in (0.25, 0.75)
    ]


def config(sites: list[Point], edge: float) -> str:
    lines = ["Perfect bcc iron", f"0 1 {len(sites)}"]
    lines += [f"{edge:.6f} 0 0", f"0 {edge:.6f} 0", f"0 0 {edge:.6f}"]
    for index, (x, y, z) in enumerate(sites, 1):
        lines += [f"Fe {index}", f"{x:.6f} {y:.6f} {z:.6f}"]
    return "\n".join(lines) + "\n"


def struck_atom(sites: list[Point], edge: float) -> int:
    """It lies upstream of the centre, so that the damage is about there. Atoms count from 1."""
    start = [-0.2 * edge * d / math.hypot(*DIRECTION) for d in DIRECTION]
    return 1 + min(range(len(sites)), key=lambda k: math.dist(sites[k], start))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="a new or empty one")
    for name, kind, default, meaning in (
        ("--cells", int, 50, "unit cells along an edge"),
        ("--energy", float, 10.0, "of the recoil, in keV"),
        ("--temperature", float, 100.0, "before the impact, in K"),
        ("--equilibration", int, 500, "steps"),
        ("--steps", int, 15000, "after the impact"),
    ):
        parser.add_argument(name, type=kind, default=default, help=f"{meaning} ({default:g})")
    args = parser.parse_args()
    least = math.ceil(2 * iron.CUTOFF / iron.LATTICE_CONSTANT)
    if args.cells < least:
        parser.error(f"--cells: found {args.cells}, expected at least {least}")
    for name in ("energy", "temperature", "equilibration", "steps"):
        if not 0 < getattr(args, name) < math.inf:
            parser.error(f"--{name}: found {getattr(args, name)}, expected more than 0")
    if args.folder.exists() and (not args.folder.is_dir() or any(args.folder.iterdir())):
        parser.error(f"{args.folder} is in use; expected a new or empty folder")
    return args


def main() -> None:
    args = arguments()
    sites, edge = lattice(args.cells), args.cells * iron.LATTICE_CONSTANT
    impact_step = args.equilibration + PAUSE
    crystal = config(sites, edge)
    files = {
        "CONFIG": crystal,
        "REFERENCE": crystal,
        "TABEAM": iron.tabeam(),
        "FIELD": FIELD.format(atoms=len(sites), mass=iron.MASS),
        "CONTROL": CONTROL.format(
            **vars(args),
            atom=struck_atom(sites, edge),
            direction=" ".join(map(str, DIRECTION)),
            impact_step=impact_step,
            last_step=impact_step + args.steps,
            cutoff=iron.CUTOFF,
        ),
    }
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (args.folder / name).write_text(text)
    print(f"Wrote {len(sites)} atoms in a cube of {edge:.1f} Å to {args.folder}")


if __name__ == "__main__":
    main()
