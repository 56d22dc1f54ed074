"""What a run that is refused, fails or is stopped leaves behind."""

import signal
import subprocess
import threading
import unittest

from plasma_command import LINEAR, TURBULENCE, PlasmaTest

HUGE = ("grid.r=1024", "grid.theta=64", "grid.alpha=512", "grid.v=512", "grid.mu=64")


class Endings(PlasmaTest):
    def refusal(self, line):
        done = self.run_line(line)
        self.assertEqual(done.returncode, 2, done.stderr)
        return done

    def test_bad_input_leaves_earlier_results_alone(self):
        earlier = self.summary_of(self.line(LINEAR))
        self.assertIn("grid.theta", self.refusal(self.line(LINEAR, "grid.thet=8")).stderr)
        faint = self.line(LINEAR, "start.amplitude=1e-16", options=["--precision=mixed"])
        self.assertIn("start.amplitude: found 1e-16", self.refusal(faint).stderr)
        half = self.line(LINEAR, options=["--precision=half"])
        self.assertIn("--precision: found 'half'", self.refusal(half).stderr)
        self.refusal(self.line(TURBULENCE, *HUGE))
        self.assertEqual(self.outputs(), ["checkpoint.h5", "plasma.nc", "summary.json"])
        self.assertEqual(self.summary(), earlier)

    def test_dry_run_gives_its_figures_before_refusing_a_grid(self):
        line = self.line(TURBULENCE, "grid.r=128", "grid.alpha=128", "grid.v=64", "grid.mu=8")
        self.assertEqual(self.run_line([*line, "--dry-run"]).returncode, 0)
        self.skip_if_sanitized()
        limited = ["/bin/sh", "-c", 'ulimit -v 250000; exec "$@"', "sh"]
        done = self.refusal([*limited, *line, "--dry-run"])
        self.assertIn("the device has 0.256 GB", done.stdout)

    def test_dry_run_refuses_too_many_collision_passes(self):
        stiff = ("collisions.nu_star=1000", "grid.v=64", "grid.mu=16", "time.step=10")
        line = self.line(TURBULENCE, *stiff, options=["--dry-run"])
        self.assertIn("over 1000 passes", self.refusal(line).stderr)

    def test_blow_up_keeps_the_output_and_reports_no_fit(self):
        unstable = ("time.step=1", "output.interval=1", "time.end=2000", "time.window=[0,2000]")
        done = self.run_line(self.line(TURBULENCE, *unstable))
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("above the stable step", done.stderr)
        self.assertEqual(done.stdout, "")
        summary = self.summary()
        self.assertEqual((summary["status"], summary["transport"]), ("blow_up", None))
        self.assertIn(f"error: {summary['message']}", done.stderr)
        self.assertEqual(self.outputs(), ["plasma.nc", "summary.json"])

    def test_unstable_step_never_gives_a_result(self):
        for case in (LINEAR, TURBULENCE):
            for setting in ("time.step=0.25", "time.cfl=6"):
                with self.subTest(case=case[:16], setting=setting):
                    done = self.run_line(self.line(case, setting))
                    self.assertEqual(done.returncode, 1, done.stdout)
                    self.assertIn(f"likely cause: {setting.split('=')[0]}", done.stderr)

    def test_long_run_is_readable_as_it_goes_and_stops_at_a_signal(self):
        self.summary_of(self.line(LINEAR))
        earlier = (self.folder / "tercet-out/plasma.nc").read_bytes()
        line = self.line(LINEAR, "time.end=50000", "time.window=[1,50000]")
        with subprocess.Popen(line, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            watchdog = threading.Timer(120, run.kill)
            watchdog.start()
            next((text for text in run.stderr if "earlier results moved" in text), None)
            watchdog.cancel()
            try:
                midway = self.summary()
            finally:
                run.send_signal(signal.SIGTERM)
            self.assertIn("stopped by a signal", run.stderr.read())
        self.assertEqual(run.returncode, 1)
        summary = self.summary()
        self.assertEqual((midway["status"], summary["status"]), ("running", "interrupted"))
        self.assertIsNone(summary["mode"])
        self.assertEqual([mode["growth_rate"] for mode in summary["modes"]], [None, None])
        self.assertEqual(self.outputs(), ["backup-1", "checkpoint.h5", "plasma.nc", "summary.json"])
        self.assertEqual((self.folder / "tercet-out/backup-1/plasma.nc").read_bytes(), earlier)

    def test_full_disk_is_a_failure_that_leaves_no_part_of_a_file(self):
        limited = ["/bin/sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh"]
        done = self.run_line([*limited, *self.line(LINEAR)])
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("cannot write the results", done.stderr)
        self.assertIn("growth rate", done.stdout)
        self.assertEqual(self.outputs(), [])


if __name__ == "__main__":
    unittest.main()
