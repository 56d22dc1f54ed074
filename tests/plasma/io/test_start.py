"""--start-from: what a new run has at t = 0, against what the earlier one had at its end."""

import shutil
import unittest
from pathlib import Path

import h5py
import numpy as np
from launch import mpirun
from plasma_command import LINEAR, TURBULENCE, ZONAL
from plasma_results import ComparingTest, arrays_in, contents_of, results_in, until

FIXTURE = Path(__file__).parent / "checkpoint-1"
FROM = "--start-from=first"
STRONG = TURBULENCE + "start.amplitude = 0.1\n"
# Long waves in a large plasma, where a density of 1e-6 is a field as large as the true one.
LARGE = """
equilibrium = {inverse_rho_star = 1000, a_over_R = 0.36, q = 1.4}
profiles = {R_over_LT = 3, R_over_Ln = 1, neoclassical_drive = true}
grid.r = 24
grid.theta = 12
grid.v = 24
grid.mu = 10
collisions.nu_star = 1
domain.r = [0.3, 0.7]
domain.v_max = 6
"""
RELAXING = 'run = "neoclassical"' + LARGE
SEEDED = 'run = "turbulence"' + LARGE + "domain.wedge = 50\ngrid.alpha = 4\n"


def grid(**points):
    return [f"grid.{name}={count}" for name, count in points.items()]


class StartTest(ComparingTest):
    def begun(self, case, *settings, options=(FROM,), out="out", launcher=()):
        """The arrays of a run that is stopped before its first step."""
        line = self.line_to(out, case, *until(1), *settings, options=[*options, "--time-limit=1ms"])
        self.assertIn("time limit at t = 0;", self.ends(1, [*launcher, *line]).stderr)
        return arrays_in(self.folder / out)

    def first(self, case, *settings):
        self.ends(0, self.line_to("first", case, *settings))
        return arrays_in(self.folder / "first")

    def origin(self):
        return results_in(self.folder / "out")["started_from"]

    def assert_carried(self, name, found, before, share):
        """The profile away from the walls, to a share of its largest value."""
        inside = abs(found["r"] - 0.5) < 0.1
        expected = np.interp(found["r"][inside], before["r"], before[name][-1])
        limit = share * abs(expected).max()
        np.testing.assert_allclose(found[name][0][inside], expected, 0, limit, err_msg=name)


class Copies(StartTest):
    def test_same_grid_is_copied_exactly_into_a_new_history(self):
        before = self.first(STRONG, *until(1))
        files = contents_of(self.folder / "first")
        found = self.begun(STRONG, "dissipation.r=0.5", "source.rate=0.1")
        np.testing.assert_array_equal(found["delta_f"], before["delta_f"])
        np.testing.assert_allclose(found["mode_power"][0], before["mode_power"][-1], rtol=1e-9)
        self.assertEqual((list(found["time"]), list(found["energy_gain_buffers"])), ([0], [0]))
        self.assertEqual([self.origin()[key] for key in ("time", "interpolated")], [1, False])
        self.assertEqual(contents_of(self.folder / "first"), files)

    def test_linear_mode_goes_on_growing_as_it_would_have(self):
        self.first(LINEAR, *until(1))
        self.ends(0, self.line_to("straight", LINEAR, "domain.n=4", *until(2)))
        self.ends(0, self.line_to("out", LINEAR, "domain.n=4", *until(1), options=[FROM]))
        found, expected = (
            arrays_in(self.folder / out)["mode_power"] for out in ("out", "straight")
        )
        np.testing.assert_allclose(found, expected[:, 8:], rtol=1e-9)

    def test_it_resumes_when_its_origin_has_gone(self):
        self.first(STRONG, *until(1))
        self.ends(0, self.line_to("straight", STRONG, *until(2), "grid.v=10", options=[FROM]))
        self.begun(STRONG, "grid.v=10")
        shutil.rmtree(self.folder / "first")
        for end, options in ((1, [FROM, "--resume"]), (2, ["--resume"])):
            self.ends(0, self.line_to("out", STRONG, *until(end), "grid.v=10", options=options))
        self.assert_identical("out", "straight")

    def test_its_own_folder_is_backed_up(self):
        before = self.first(STRONG, *until(1))
        files = contents_of(self.folder / "first")
        np.testing.assert_array_equal(self.begun(STRONG, out="first")["delta_f"], before["delta_f"])
        for path, contents in files.items():
            self.assertEqual((path.parent / "backup-1" / path.name).read_bytes(), contents)

    def test_first_format_will_do(self):
        file = FIXTURE / "checkpoint.h5"
        found = self.begun((FIXTURE / "case.toml").read_text(), options=[f"--start-from={file}"])
        with h5py.File(file) as saved:
            np.testing.assert_array_equal(found["delta_f"], saved["delta_f"])

    def test_refusal_gives_the_reason(self):
        self.first(STRONG, *until(1))
        self.ends(0, self.line_to("modes", LINEAR, *until(1)))
        self.ends(0, self.line_to("none", STRONG, *until(1), options=["--checkpoint-every=never"]))
        for reason, origin, case, *settings in (
            ("--checkpoint-every never", "none", STRONG),
            ("does not exist", "nowhere", STRONG),
            ("no checkpoint", "first/plasma.nc", STRONG),
            ("zonal run", "first", ZONAL),
            ("only one mode", "modes", STRONG),
            ("holds only n = 4", "modes", LINEAR),
            ("profiles.maxwellian", "first", STRONG, "profiles.maxwellian=canonical"),
            ("under a quarter", "first", STRONG, "domain.r=[0.68,0.9]"),
        ):
            with self.subTest(reason):
                line = self.line_to("out", case, *settings, options=[f"--start-from={origin}"])
                self.assertIn(reason, self.ends(2, line).stderr)
                self.assertIn(reason, self.ends(2, [*line, "--dry-run"]).stderr)
                self.assertFalse((self.folder / "out").exists())
        again = self.line_to("first", STRONG, *until(1), options=[FROM, "--resume"])
        self.assertIn("did not begin with --start-from", self.ends(2, again).stderr)


class OtherGrids(StartTest):
    def test_relaxed_state_keeps_its_field_and_flow(self):
        before = self.first(RELAXING, *until(4, 0.5))
        finer = (*grid(r=34, theta=16, v=30, mu=13), "domain.v_max=6.5")
        found = self.begun(RELAXING, *finer)
        for name in ("radial_field", "parallel_flow", "neoclassical_heat_flux"):
            self.assert_carried(name, found, before, 0.03)

        shared = self.begun(RELAXING, *finer, options=[FROM, "--split=2,2"], launcher=mpirun(4))
        limit = 1e-12 * abs(found["delta_f"]).max()
        np.testing.assert_allclose(shared["delta_f"], found["delta_f"], rtol=0, atol=limit)

        seeded = self.begun(SEEDED, *finer, "domain.r=[0.2,0.8]")
        self.assert_carried("radial_field", seeded, before, 0.02)
        self.assertLess(
            abs(seeded["radial_field"][0][:3]).max(), 0.01 * abs(seeded["radial_field"]).max()
        )
        self.assertEqual((self.origin()["n"], self.origin()["seeded"]), ([0], True))
        self.assertGreater(seeded["mode_power"][0, 1], 1e-9)

    def test_electrons_are_carried_added_or_dropped_with_no_change_of_field(self):
        hybrid = ("electrons.model=hybrid", "electrons.mass_ratio=4", "profiles.R_over_LTe=5")
        before = self.first(SEEDED, *hybrid, *until(1))
        copy = self.begun(SEEDED, *hybrid, options=[FROM, "--split=2,1"], launcher=mpirun(2))
        np.testing.assert_array_equal(copy["delta_f"], before["delta_f"])
        finer = grid(r=30, v=28, mu=11)
        found = self.begun(SEEDED, *hybrid, *finer, options=[FROM, "--precision=mixed"])
        self.assert_carried("radial_field", found, before, 0.02)
        self.assertAlmostEqual(found["square_norm"][0] / before["square_norm"][-1], 1, delta=0.02)
        self.assert_carried("radial_field", self.begun(SEEDED, out="ions"), before, 0.02)
        again = self.begun(SEEDED, *hybrid, options=["--start-from=ions"])
        self.assert_carried("radial_field", again, before, 0.02)

    def test_potential_is_kept_in_a_plasma_of_another_size(self):
        before = self.first(RELAXING, *until(1))
        found = self.begun(RELAXING, "equilibrium.inverse_rho_star=2000")
        found["radial_field"] *= 2
        self.assert_carried("radial_field", found, before, 0.02)

    def test_waves_keep_their_toroidal_numbers(self):
        points = grid(r=24, theta=24, alpha=12, v=16, mu=6)
        before = self.first(STRONG, *points, *until(1))
        power = dict(zip(before["n"], before["mode_power"][-1], strict=True))
        for wedge, alpha, is_seeded in ((2, 16, False), (1, 24, True), (4, 8, False)):
            points = grid(r=30, theta=28, alpha=alpha, v=18, mu=7)
            found = self.begun(STRONG, *points, f"domain.wedge={wedge}", "start.amplitude=1e-8")
            self.assertEqual(self.origin()["seeded"], is_seeded)
            for n, share in zip(found["n"], found["mode_power"][0], strict=True):
                if n <= 4:
                    self.assertAlmostEqual(share, power.get(n, 0), delta=0.05 * power.get(n, 1e-12))

    def test_wave_goes_on_across_the_seam(self):
        """Three times the planes include the earlier ones, and the others lie between them."""
        settings = ("equilibrium.q=1.1", "domain.n=2", "dissipation.theta=1")
        before = self.first(LINEAR, *settings, "grid.theta=32", *until(8, 1))
        found = self.begun(LINEAR, *settings, "grid.theta=96")["delta_f"].reshape(2, 96, -1, 8)
        np.testing.assert_array_equal(found[:, 1::3].ravel(), before["delta_f"])
        wave = np.fft.fft(found)[..., 1]
        jump = wave[:, 0] * np.exp(2j * np.pi * 2 * 1.1) - wave[:, -1]
        self.assertLess(np.linalg.norm(jump), 1.5 * np.linalg.norm(wave[:, -2] - wave[:, -3]))


if __name__ == "__main__":
    unittest.main()
