"""Compares all that two runs have left in their folders."""

import json
import os

import h5py
import numpy as np
from plasma_command import PlasmaTest

DEVICE = os.environ.get("TERCET_TEST_DEVICE", "cpu")
# These are differences of much larger numbers, or come from them.
CANCELLING = ("particle", "energy_error", "energy_gain", "kinetic_energy")


def until(end, interval=0.125):
    """Each sample has a plane, so that a longer run has the same timetable."""
    times = (f"time.end={end}", f"time.window=[0,{end}]", f"output.interval={interval}")
    return (*times, f"output.planes={round(end / interval)}")


def arrays_in(out):
    """Those of plasma.nc, and the distribution."""
    with h5py.File(out / "plasma.nc") as results, h5py.File(out / "checkpoint.h5") as saved:
        return {name: results[name][...] for name in results} | {"delta_f": saved["delta_f"][...]}


def results_in(out):
    summary = json.loads((out / "summary.json").read_text())
    return {key: summary[key] for key in summary.keys() - {"timings", "rate", "tuning"}}


def contents_of(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


class ComparingTest(PlasmaTest):
    def line_to(self, out, case, *settings, options=()):
        return self.line(case, *settings, options=[f"--out={out}", f"--device={DEVICE}", *options])

    def ends(self, status, line):
        done = self.run_line(line)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def assert_identical(self, out, reference):
        expected, found = arrays_in(self.folder / reference), arrays_in(self.folder / out)
        self.assertEqual(found.keys(), expected.keys())
        for name, values in expected.items():
            np.testing.assert_array_equal(found[name], values, name)
        self.assertEqual(results_in(self.folder / out), results_in(self.folder / reference))

    def assert_agrees(self, out, reference, unknown=(), samples=0):
        """To 1e-11 of each array's scale. The first `samples` are from the first format's
        checkpoint, so those of the `unknown` have to be NaN."""
        expected, found = arrays_in(self.folder / reference), arrays_in(self.folder / out)
        self.assertEqual(found.keys(), expected.keys())
        for name in unknown:
            expected[name][:samples] = np.nan
        if len(expected["n"]) > 1 and expected["n"][0] == 0:
            # In turbulence, n = 0 grows out of rounding errors in the first interval.
            for arrays in (expected, found):
                for rate in ("growth_rate", "frequency"):
                    arrays[rate][0] = arrays[f"interval_{rate}"][1, 0] = 0
        largest = {n: np.abs(np.nan_to_num(values)).max() for n, values in expected.items()}
        # A budget's terms add up a delta f of either sign, which is of this size.
        size = np.sqrt(largest["square_norm"] * largest["total_particles"])
        for name, values in expected.items():
            scale = max(largest[name], size if name.startswith(CANCELLING) else 0)
            # A zonal run's rates minimise a misfit, which fixes only half of their digits.
            fitted = name in ("growth_rate", "frequency") and list(expected["n"]) == [0]
            tolerance = (1e-6 if fitted else 1e-11) * scale
            np.testing.assert_allclose(found[name], values, 0, tolerance, err_msg=name)
