"""`tercet md` under a launcher writes what it writes alone."""

import shutil
import unittest

from launch import errors_in, mpirun
from md_command import DISTRIBUTIONS, DLPOLY_Z, FIELD, INPUTS, MdTest, config


class Ranks(MdTest):
    def launch(self, ranks, *words, status=0):
        done = self.run_line(mpirun(ranks) + self.md_line(*words))
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def assert_same_text(self, name, folder):
        """Word for word, but for the rounding of numbers."""
        got, wanted = self.read(f"{folder}/{name}"), self.read(f"alone/{name}")
        self.assertEqual(len(got), len(wanted), name)
        for a, b in zip(got.split(), wanted.split(), strict=True):
            if a != b:
                self.assert_close([float(a)], [float(b)], floor=1e-7)

    def test_every_file(self):
        self.control(**DISTRIBUTIONS, traj_key="pos-vel-force", nfold="[2 1 1]")
        printed = self.md("--out=alone").stdout
        for ranks in (2, 8):
            done = self.launch(ranks, f"--out={ranks}")
            self.assertEqual(done.stdout.count("atoms, step"), printed.count("atoms, step"))
            self.assertEqual(done.stderr.count("device:"), 1)
            self.assertEqual(set(self.files(str(ranks))), set(self.files("alone")))
            for name in ("STATIS", "HISTORY", "REVCON", "RDFDAT", "ZDNDAT", "CONFIG_2_1_1"):
                self.assert_same_text(name, ranks)
        self.assertEqual(self.summary(8)["domains"], [2, 2, 2])
        self.assertEqual(self.summary(8)["device"]["ranks"], 8)

    def test_restart_as_in_dl_poly(self):
        self.md("--out=alone", "--steps=80")
        self.assertEqual(self.run_line([*mpirun(2), DLPOLY_Z, "--device=cpu"]).returncode, 0)
        shutil.copy(self.folder / "REVCON", self.folder / "CONFIG")
        shutil.copy(self.folder / "REVIVE", self.folder / "REVOLD")
        self.control(time_run="80 steps", restart="continue")
        self.launch(4)
        self.assertEqual(self.history_steps(), list(range(0, 81, 10)))
        self.assertEqual(self.statis_steps(), list(range(0, 81, 10)))
        self.assert_close(self.statis()[-1][1][:4], self.statis("alone/STATIS")[-1][1][:4], 1e-5)

    def test_one_large_molecule(self):
        molecule = (
            "molecules 1\nSolid\nnummols 1\natoms 108\nAr 39.948 0 72\nKr 83.798 0 36\nfinish\n"
        )
        self.write(
            "FIELD", FIELD[: FIELD.index("molecules")] + molecule + FIELD[FIELD.index("vdw") :]
        )
        self.md("--out=alone")
        self.launch(2, "--out=2")
        self.assert_same_text("REVCON", 2)

    def test_a_script_on_one_rank_runs_twice(self):
        twice = ["/bin/sh", "-c", '"$@" && "$@"', "sh", *self.md_line()]
        done = self.run_line(mpirun(1) + twice)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertTrue((self.folder / "backup-1/REVCON").exists())

    def test_a_count_that_cannot_split_the_cell(self):
        [error] = errors_in(self.launch(3, status=2).stderr)
        self.assertIn("counts that can include 1, 2, 4", error)
        self.assertEqual(set(self.files()), INPUTS)

    def test_bad_input_gives_one_message(self):
        self.write("CONFIG", config()[:-200])
        [error] = errors_in(self.launch(4, status=2).stderr)
        self.assertIn("CONFIG", error)

    def test_an_error_on_one_rank_ends_all(self):
        missing = self.md_line("--control=missing")
        for first, last in ((self.md_line(), missing), (missing, self.md_line())):
            done = self.run_line([*mpirun(1), *first, ":", "-n", "1", *last])
            self.assertEqual(done.returncode, 2)
            [error] = errors_in(done.stderr)
            self.assertIn("missing", error)

    def test_a_write_that_fails_ends_all(self):
        self.control(io_file_history="/dev/full")
        [error] = errors_in(self.launch(2, status=1).stderr)
        self.assertIn("No space left", error)

    def test_a_blow_up_leaves_the_last_good_step(self):
        self.control(timestep="0.15 ps")
        [wanted] = errors_in(self.md(status=1).stderr)
        step = self.revcon_step()
        (self.folder / "REVCON").unlink()
        self.assertEqual(errors_in(self.launch(4, status=1).stderr), [wanted])
        self.assertEqual(self.revcon_step(), step)


if __name__ == "__main__":
    unittest.main()
