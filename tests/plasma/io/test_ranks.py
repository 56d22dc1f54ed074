"""The command under a launcher."""

import re
import unittest

from launch import errors_in, mpirun
from plasma_command import LINEAR, TURBULENCE, ZONAL
from plasma_results import ComparingTest, results_in, until

STRONG = TURBULENCE + "start.amplitude = 0.1\n"


class Ranks(ComparingTest):
    def on(self, ranks, *arguments, options=()):
        return [*mpirun(ranks), *self.line_to(*arguments, options=options)]

    def error_of(self, status, line):
        errors = errors_in(self.ends(status, line).stderr)
        self.assertEqual(len(errors), 1, errors)
        return errors[0]

    def test_every_kind_of_run_writes_what_one_rank_does(self):
        for name, case, times, ranks, split in (
            ("turbulence", STRONG, until(1), 8, (2, 4)),
            ("scan", LINEAR, until(1), 3, (1, 3)),
            ("zonal", ZONAL, until(1.25), 2, (2, 1)),
        ):
            with self.subTest(name):
                alone = self.ends(0, self.line_to(name, case, *times))
                shared = self.ends(0, self.on(ranks, f"{name}-ranks", case, *times))
                self.assert_agrees(f"{name}-ranks", name)
                self.assertEqual(shared.stdout.count("\n"), alone.stdout.count("\n"))
                found = results_in(self.folder / f"{name}-ranks")
                self.assertEqual((found["split"]["mu"], found["split"]["theta"]), split)

    def test_halo_sent_to_itself_changes_nothing(self):
        self.ends(0, self.line_to("alone", STRONG, *until(1)))
        for name, more in (("overlap", []), ("none", ["--no-overlap"])):
            self.ends(0, self.on(1, name, STRONG, *until(1), options=["--self-halo", *more]))
            self.assert_agrees(name, "alone")

    def test_run_resumes_on_other_ranks(self):
        self.ends(0, self.line_to("straight", STRONG, *until(1.5, 0.0625)))
        self.ends(0, self.on(4, "out", STRONG, *until(0.5, 0.0625), options=["--split=2,2"]))
        self.ends(0, self.on(3, "out", STRONG, *until(1, 0.0625), options=["--resume"]))
        self.ends(0, self.line_to("out", STRONG, *until(1.5, 0.0625), options=["--resume"]))
        self.assert_agrees("out", "straight")

    def test_ranks_stop_together_and_resume_to_the_bit(self):
        self.ends(0, self.on(2, "straight", STRONG, *until(1, 0.0625)))
        self.ends(0, self.on(2, "out", STRONG, *until(0.5, 0.0625)))
        hurried = self.on(2, "out", STRONG, *until(1, 0.0625), options=["--resume"])
        self.assertIn("time limit at t = 0.5", self.error_of(1, [*hurried, "--time-limit=1ms"]))
        self.ends(0, hurried)
        self.assert_identical("out", "straight")

    def test_stopped_run_has_the_trace_of_every_rank(self):
        self.error_of(1, self.on(2, "out", STRONG, options=["--time-limit=1ms", "--trace=trace"]))
        self.assertIn(b"plasma, rank 1", (self.folder / "trace").read_bytes())

    def test_split_that_cannot_be_made_is_refused_with_those_that_can(self):
        error = self.error_of(2, self.on(5, "out", LINEAR))
        self.assertIn("5 ranks cannot split", error)
        self.assertTrue(error.endswith("1, 2, 3, 4, 6, 8"), error)
        error = self.error_of(2, self.on(4, "out", LINEAR, options=["--split=4,1"]))
        self.assertIn("expected 2,2 or 1,4", error)
        self.assertIn(
            "--split", self.error_of(2, self.line_to("out", LINEAR, options=["--split=2"]))
        )
        self.assertFalse((self.folder / "out").exists())

    def test_dry_run_sizes_one_ranks_share(self):
        def gigabytes(ranks):
            grid = ("grid.r=128", "grid.theta=16", "grid.alpha=64", "grid.v=40", "grid.mu=8")
            done = self.ends(0, self.on(ranks, "out", TURBULENCE, *grid, options=["--dry-run"]))
            return float(re.search(r"memory +(\S+) GB", done.stdout)[1])

        self.assertLess(gigabytes(4), 0.26 * gigabytes(1))

    def test_failures_end_with_one_message(self):
        unstable = ("time.step=1", "output.interval=1", "time.end=2000", "time.window=[0,2000]")
        error = self.error_of(1, self.on(4, "out", TURBULENCE, *unstable))
        summary = results_in(self.folder / "out")
        self.assertEqual((summary["status"], error), ("blow_up", f"error: {summary['message']}"))
        self.assertIn("--out", self.error_of(2, self.on(2, "case.toml/out", TURBULENCE)))


if __name__ == "__main__":
    unittest.main()
