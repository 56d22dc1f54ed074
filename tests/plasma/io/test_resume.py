"""What makes a run write a checkpoint, and what may change when it resumes."""

import shutil
import signal
import unittest
from pathlib import Path

import h5py
import numpy as np
from launch import errors_in, stamp_of, started, wait_until
from plasma_command import LINEAR, TURBULENCE, ZONAL
from plasma_results import ComparingTest, arrays_in, contents_of, results_in, until

FIXTURE = Path(__file__).parent / "checkpoint-1"
RESUME = ["--resume"]
ENDLESS = ("time.end=8e5", "time.window=[0,8e5]", "output.interval=1e5")


def saved(out, name):
    with h5py.File(out / "checkpoint.h5") as file:
        return file[name][0]


class Stops(ComparingTest):
    def test_signals_are_answered_between_samples(self):
        for stop in (signal.SIGTERM, signal.SIGINT):
            out = self.folder / stop.name
            file = out / "checkpoint.h5"
            with started(self.line_to(out, TURBULENCE, *ENDLESS), self.folder) as run:
                self.addCleanup(run.kill)
                self.assertTrue(wait_until(out.exists, run))
                while stamp_of(file) is None or saved(out, "steps") == 0:
                    before = stamp_of(file)
                    run.send_signal(signal.SIGUSR1)
                    self.assertTrue(wait_until(lambda f=file, b=before: stamp_of(f) != b, run))
                asked = saved(out, "steps")
                run.send_signal(stop)
                stderr = run.communicate()[1]
            self.assertEqual(run.returncode, 1, stderr)
            self.assertRegex(errors_in(stderr)[0], "stopped by a signal at t = .*--resume")
            self.assertEqual(results_in(out)["status"], "interrupted")
            self.assertGreater(saved(out, "steps"), asked)
            self.assertEqual(list(arrays_in(out)["time"]), [0])

    def test_time_limit_leaves_a_run_that_can_be_finished(self):
        self.ends(0, self.line_to("straight", ZONAL))
        done = self.ends(1, self.line_to("out", ZONAL, options=["--time-limit=20ms"]))
        self.assertIn("before the time limit", done.stderr)
        self.assertIn("resuming", self.ends(0, self.line_to("out", ZONAL, options=RESUME)).stderr)
        self.assert_identical("out", "straight")
        self.assertEqual(list(self.folder.glob("out/backup*")), [])

    def test_full_disk_leaves_the_last_checkpoint_whole(self):
        self.ends(0, self.line_to("out", TURBULENCE, *until(1)))
        before = (self.folder / "out/checkpoint.h5").read_bytes()
        longer = self.line_to("out", TURBULENCE, *until(2), options=RESUME)
        # Large and small arrays take different paths through HDF5.
        for blocks in range(20, len(before) // 512, 40):
            limited = ["/bin/sh", "-c", f'trap "" XFSZ; ulimit -f {blocks}; exec "$@"', "sh"]
            self.assertIn("previous checkpoint is whole", self.ends(1, [*limited, *longer]).stderr)
            self.assertEqual((self.folder / "out/checkpoint.h5").read_bytes(), before)
        self.ends(0, longer)

    def test_results_outlast_a_last_checkpoint_that_does_not_fit(self):
        brief = (TURBULENCE, *until(1), "output.planes=1", "grid.mu=8")
        self.ends(0, self.line_to("whole", *brief))
        blocks = ((self.folder / "whole/checkpoint.h5").stat().st_size - 1) // 512
        limited = ["/bin/sh", "-c", f'trap "" XFSZ; ulimit -f {blocks}; exec "$@"', "sh"]
        self.assertIn("are complete", self.ends(1, [*limited, *self.line_to("out", *brief)]).stderr)
        self.assertEqual(results_in(self.folder / "out"), results_in(self.folder / "whole"))

    def test_new_run_backs_up_the_checkpoint_with_its_results(self):
        self.ends(0, self.line_to("out", TURBULENCE, *until(1)))
        earlier = contents_of(self.folder / "out")
        self.ends(0, self.line_to("out", LINEAR, *until(1), options=["--checkpoint-every=never"]))
        for path, contents in earlier.items():
            self.assertEqual((path.parent / "backup-1" / path.name).read_bytes(), contents)
        self.assertFalse((self.folder / "out/checkpoint.h5").exists())


class Changes(ComparingTest):
    def test_finished_run_can_be_made_longer(self):
        for name, case in (("turbulence", TURBULENCE), ("scan", LINEAR)):
            self.ends(0, self.line_to(f"{name}-straight", case, *until(2)))
            self.ends(0, self.line_to(name, case, *until(1)))
            for _ in range(2):  # the second finds nothing left to do
                self.ends(0, self.line_to(name, case, *until(2), options=RESUME))
                expected = arrays_in(self.folder / f"{name}-straight")
                found = arrays_in(self.folder / name)
                if case is LINEAR:  # its checkpoint is of the mode that ran last
                    del expected["delta_f"]
                for key, values in expected.items():
                    np.testing.assert_array_equal(found[key], values, key)

    def test_modes_that_start_again_are_backed_up(self):
        out = self.folder / "out"
        self.ends(0, self.line_to(out, LINEAR, *until(1)))
        earlier = contents_of(out)
        self.ends(1, self.line_to(out, LINEAR, *until(2), options=[*RESUME, "--time-limit=1ms"]))
        for path, contents in earlier.items():
            self.assertEqual((out / "backup-1" / path.name).read_bytes(), contents)
        self.assertIn(
            "resuming", self.ends(0, self.line_to(out, LINEAR, *until(2), options=RESUME)).stderr
        )
        self.assertFalse((out / "backup-2").exists())

    def test_results_of_other_physics_are_backed_up(self):
        out = self.folder / "out"
        self.ends(0, self.line_to(out, TURBULENCE, *until(1)))
        self.ends(0, self.line_to(out, LINEAR, *until(1)))
        other = (out / "plasma.nc").read_bytes()
        shutil.copy(out / "backup-1/checkpoint.h5", out)
        self.ends(0, self.line_to(out, TURBULENCE, *until(1), options=RESUME))
        self.assertEqual((out / "backup-2/plasma.nc").read_bytes(), other)

    def test_interval_can_change(self):
        self.ends(0, self.line_to("out", TURBULENCE, *until(1)))
        self.ends(0, self.line_to("out", TURBULENCE, *until(3, 0.3), options=RESUME))
        times = [*np.arange(9) * 0.125, *np.arange(4, 11) * 0.3]
        np.testing.assert_allclose(arrays_in(self.folder / "out")["time"], times)

    def test_modes_with_different_intervals_share_one_time_axis(self):
        self.ends(0, self.line_to("out", LINEAR, *until(1, 0.5)))
        self.ends(0, self.line_to("out", LINEAR, *until(2, 0.25), options=RESUME))
        found = arrays_in(self.folder / "out")
        np.testing.assert_array_equal(found["time"], np.arange(9) * 0.25)
        for name in ("field_energy", "temperature", "potential"):
            gaps = np.isnan(found[name]).reshape(*found[name].shape[:2], -1).all(axis=2)
            times = found["plane_time" if name == "potential" else "time"]
            self.assertEqual([list(times[gap]) for gap in gaps], [[], [0.25, 0.75]])

    def test_precision_can_change(self):
        self.ends(0, self.line_to("straight", TURBULENCE, *until(1.5)))
        options = ([], [*RESUME, "--precision=mixed"], [*RESUME, "--precision=double"])
        for end, more, word in zip((1, 1.25, 1.5), options, ("double", "mixed", "double")):
            self.ends(0, self.line_to("out", TURBULENCE, *until(end), options=more))
            self.assertEqual(results_in(self.folder / "out")["precision"], word)
        found, expected = (arrays_in(self.folder / out)["delta_f"] for out in ("out", "straight"))
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-5 * abs(expected).max())
        self.assertEqual(list(self.folder.glob("out/backup*")), [])

    def test_refusal_gives_the_reason_and_changes_nothing(self):
        out = self.folder / "out"
        self.ends(0, self.line_to(out, TURBULENCE, *until(2)))

        def refused(reason, *settings):
            before = contents_of(out)
            done = self.ends(2, self.line_to(out, TURBULENCE, *settings, options=RESUME))
            self.assertIn(reason, done.stderr)
            self.assertEqual(contents_of(out), before)

        refused("profiles.R_over_LT was 6.96 and is now 7", "profiles.R_over_LT=7")
        refused("grid.mu was 2 and is now 3", "grid.mu=3")
        refused("time.step was none", "time.step=0.01")
        refused("past time.end = 1", *until(1))
        file = out / "checkpoint.h5"
        with h5py.File(file) as opened:
            place = opened["delta_f"].id.get_offset() + 1000
        whole = bytearray(file.read_bytes())
        whole[place] ^= 1
        file.write_bytes(whole)
        refused("'delta_f' does not match its checksum")
        file.write_bytes(whole[:place])
        refused("damaged")

    def test_first_format_resumes(self):
        """Every version has to open this checkpoint, so never write it again."""
        case = (FIXTURE / "case.toml").read_text()
        shutil.copytree(FIXTURE, self.folder / "out")
        self.assertGreater(saved(FIXTURE, "time"), saved(FIXTURE, "sampled"))
        self.assertIn("resuming", self.ends(0, self.line_to("out", case, options=RESUME)).stderr)
        self.ends(0, self.line_to("straight", case))
        profiles = ("particle_flux", "neoclassical_chi", "flow_coefficient")
        unknown = (*profiles, *(f"mean_{name}" for name in (*profiles, "neoclassical_heat_flux")))
        self.assert_agrees("out", "straight", unknown, saved(FIXTURE, "sample_counts"))


if __name__ == "__main__":
    unittest.main()
