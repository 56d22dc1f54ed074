"""Runs that are killed outright, and resumed, end as if nothing had happened."""

import unittest

from launch import killed_runs
from plasma_command import LINEAR, TURBULENCE
from plasma_results import ComparingTest, arrays_in


class Kills(ComparingTest):
    def kill_twenty(self, case, settings, seed):
        def line_for(out):
            return self.line_to(out, case, *settings, options=["--checkpoint-every=20ms"])

        self.ends(0, self.line_to("straight", case, *settings))
        for out in killed_runs(self, line_for, self.folder, seed):
            self.assert_identical(out, "straight")

    def test_turbulence(self):
        self.kill_twenty(TURBULENCE, ["start.amplitude=0.1", "time.end=6"], seed=1)

    def test_scan_of_modes_that_are_scaled_down(self):
        self.kill_twenty(LINEAR, ["start.amplitude=1e-5"], seed=2)
        self.assertTrue((arrays_in(self.folder / "straight")["log_reduction"][:, -1] > 0).all())


if __name__ == "__main__":
    unittest.main()
