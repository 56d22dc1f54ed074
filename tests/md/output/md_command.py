"""A small mixture for `tercet md`, and plain readers of its results."""

import itertools
import json
from dataclasses import dataclass

from command import TERCET, CommandTest

DLPOLY_Z = TERCET.with_name("DLPOLY.Z")
EDGE = 17.4
NAMES = ["Ar"] * 72 + ["Kr"] * 36
INPUTS = {"CONTROL", "FIELD", "CONFIG"}

FIELD = """Argon and krypton
units kJ
molecules 2
Argon
nummols 72
atoms 1
Ar 39.948 0.0
finish
Krypton
nummols 36
atoms 1
Kr 83.798 0.0
finish
vdw 3
Ar Ar lj 0.996 3.405
Ar Kr lj 1.177 3.520
Kr Kr lj 1.390 3.636
close
"""

CONTROL = {
    "title": "A mixture",
    "temperature": "150 K",
    "ensemble": "nvt",
    "ensemble_method": "hoover",
    "ensemble_thermostat_coupling": "0.2 ps",
    "timestep": "0.01 ps",
    "time_run": "40 steps",
    "cutoff": "7.5 ang",
    "print_frequency": "20 steps",
    "stats_frequency": "10 steps",
    "traj_calculate": "on",
    "traj_key": "pos",
    "traj_start": "0 steps",
    "traj_interval": "10 steps",
}
DISTRIBUTIONS = {
    "rdf_calculate": "on",
    "rdf_frequency": "10 steps",
    "rdf_binsize": "0.25 ang",
    "zden_calculate": "on",
    "zden_print": "on",
    "zden_frequency": "10 steps",
    "zden_binsize": "0.5 ang",
}


def config(title="Lattice"):
    basis = [(0, 0, 0), (0, 0.5, 0.5), (0.5, 0, 0.5), (0.5, 0.5, 0)]
    sites = itertools.product(itertools.product(range(3), repeat=3), basis)
    lines = [title, "0 1", f"{EDGE} 0 0", f"0 {EDGE} 0", f"0 0 {EDGE}"]
    for name, (cell, offset) in zip(NAMES, sites):
        lines += [name, " ".join(f"{(c + o - 1.27) * EDGE / 3:.5f}" for c, o in zip(cell, offset))]
    return "\n".join(lines) + "\n"


def numbers(line):
    return [float(word) for word in line.split()]


@dataclass
class Frame:
    step: int
    cell: list
    positions: list


class MdTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("FIELD", FIELD)
        self.write("CONFIG", config())
        self.control()

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def control(self, **changes):
        """A value of None is left out."""
        given = (CONTROL | changes).items()
        self.write("CONTROL", "".join(f"{k} {v}\n" for k, v in given if v is not None))

    def files(self, folder="."):
        return {p.name: p.read_bytes() for p in (self.folder / folder).iterdir() if p.is_file()}

    @staticmethod
    def md_line(*words):
        return [TERCET, "md", "--device=cpu", "--threads=1", *words]

    def md(self, *words, status=0):
        done = self.run_line(self.md_line(*words))
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def summary(self, folder="."):
        return json.loads(self.read(f"{folder}/summary.json"))

    def statis(self, name="STATIS"):
        """A list of (step, values)."""
        words = numbers(self.read(name).split("\n", 2)[2])
        size = 3 + int(words[2])
        self.assertEqual(len(words) % size, 0)
        return [(int(words[i]), words[i + 3 : i + size]) for i in range(0, len(words), size)]

    def statis_steps(self, name="STATIS"):
        return [step for step, _ in self.statis(name)]

    def history(self, name="HISTORY"):
        lines = self.read(name).splitlines()
        key, _, atoms, count, line_count = map(int, lines[1].split())
        size = 4 + atoms * (key + 2)
        self.assertEqual([len(lines)] * 2, [line_count, 2 + count * size])
        return [
            Frame(
                int(lines[i].split()[1]),
                [numbers(line) for line in lines[i + 1 : i + 4]],
                [numbers(line) for line in lines[i + 5 : i + size : key + 2]],
            )
            for i in range(2, len(lines), size)
        ]

    def history_steps(self, name="HISTORY"):
        return [frame.step for frame in self.history(name)]

    def revcon_step(self, name="REVCON"):
        return int(self.read(name).splitlines()[1].split()[3])

    def assert_close(self, got, wanted, share=1e-6, floor=1e-9):
        self.assertEqual(len(got), len(wanted))
        for i, (a, b) in enumerate(zip(got, wanted)):
            self.assertAlmostEqual(a, b, delta=share * abs(b) + floor, msg=f"item {i}")
