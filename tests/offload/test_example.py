"""The example application gives the same hits with the offload and without it.

SCALE multiplies the events, and ENERGY the beams' energies, for a machine with time to spare.
"""

import csv
import functools
import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["CALORIMETER"]).resolve()
SCALE = float(os.environ.get("SCALE", "1"))
ENERGY = float(os.environ.get("ENERGY", "1"))
BEAMS = {"e-": (0.5, 1200), "pi-": (2, 1000)}  # GeV and events


@functools.cache
def hits(offload, particle, scoring="steps", threads=4, manager="MT"):
    gev, events = BEAMS[particle]
    with tempfile.TemporaryDirectory() as folder:
        job = {"particle": particle, "GeV": gev * ENERGY, "events": round(events * SCALE)}
        job |= {"scoring": scoring, "threads": threads}
        done = subprocess.run(
            [PROGRAM, *(f"{key}={value}" for key, value in job.items())],
            cwd=folder,
            env=os.environ | {"TERCET_OFFLOAD": offload, "G4FORCE_RUN_MANAGER_TYPE": manager},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        assert ("are offloaded to" in done.stdout) == (offload != "off"), done.stdout
        with Path(folder, "hits.csv").open() as file:
            rows = list(csv.DictReader(file))
    return {(r["by"], int(r["index"])): (float(r["MeV"]), float(r["error"])) for r in rows}


def pulls(ours, theirs):
    """By how many standard errors each row differs, beyond 1 %."""
    return {
        row: max(abs(ours[row][0] - mean) - 0.01 * mean, 0) / math.hypot(ours[row][1], error)
        for row, (mean, error) in theirs.items()
    }


class Example(unittest.TestCase):
    def expect_geant4s(self, particle, **job):
        ours, theirs = hits("auto", particle, **job), hits("off", particle)
        found = pulls(ours, theirs)
        self.assertEqual(len(found), 114)
        worst = max(found, key=found.get)
        gap = ours["kind", 1][0] / theirs["kind", 1][0]
        error = math.hypot(ours["kind", 1][1], theirs["kind", 1][1]) / theirs["kind", 1][0]
        print(f"{particle} {job}: argon {gap:.4f} +- {error:.4f}; {worst} {found[worst]:.1f} sigma")
        self.assertLess(found[worst], 4, f"{worst}: {ours[worst]} and {theirs[worst]}")
        return ours

    def test_steps_on_one_and_four_threads(self):
        for particle in BEAMS:
            one = self.expect_geant4s(particle, threads=1)
            four = self.expect_geant4s(particle)
            for row, (mean, _) in one.items():
                self.assertAlmostEqual(four[row][0] / mean, 1, places=9, msg=row)

    def test_other_run_managers(self):
        for manager in ("Tasking", "Serial"):
            self.expect_geant4s("e-", manager=manager)

    def test_stepping_action(self):
        for particle in BEAMS:
            self.expect_geant4s(particle, scoring="action")

    def test_cell_sums(self):
        for particle in BEAMS:
            self.expect_geant4s(particle, scoring="cells")

    def test_the_comparison_sees_five_percent(self):
        theirs = hits("off", "e-")
        shifted = {row: (1.05 * mean, error) for row, (mean, error) in theirs.items()}
        self.assertGreater(max(pulls(shifted, theirs).values()), 4)


if __name__ == "__main__":
    unittest.main()
