"""A run that is stopped or killed, and resumed, ends as one that never was."""

import shutil
import signal
import unittest
from pathlib import Path

from launch import errors_in, killed_runs, mpirun, started, wait_until
from md_command import DISTRIBUTIONS, FIELD, MdTest, config

EXACT = ("STATIS", "HISTORY", "REVCON", "REVIVE", "RDFDAT", "ZDNDAT")
FIXTURE = Path(__file__).parent / "checkpoint-1"
RICH = DISTRIBUTIONS | {
    "ensemble": "npt",
    "ensemble_method": "langevin",
    "ensemble_thermostat_coupling": None,
    "ensemble_thermostat_friction": "2 ps^-1",
    "ensemble_barostat_friction": "0.2 ps^-1",
    "pressure_hydrostatic": "1 katm",
    "time_equilibration": "300 steps",
    "stats_frequency": "7 steps",
    "print_frequency": "70 steps",
    "traj_interval": "90 steps",
    "data_dump_frequency": "250 steps",
}


class Checkpoints(MdTest):
    def table(self, folder):
        """OUTPUT's blocks, less the line of each that has the wall-clock time."""
        lines = self.read(f"{folder}/OUTPUT").splitlines()
        starts = [i for i, line in enumerate(lines) if line[:14].strip().isdigit()]
        return [lines[i + k] for i in starts if "E" in lines[i] for k in (0, 1, 4, 5, 6)]

    def assert_same_run(self, folder, other):
        got, wanted = self.files(folder), self.files(other)
        self.assertEqual(set(got), set(wanted))
        for name in EXACT:
            self.assertEqual(got[name], wanted[name], name)
        self.assertEqual(self.summary(folder)["results"], self.summary(other)["results"])
        self.assertGreater(len(self.table(other)), 10)
        self.assertEqual(self.table(folder), self.table(other))

    def test_twenty_kills(self):
        self.control(**RICH, time_run="3000 steps")

        def line_for(out):
            return self.md_line("--checkpoint-every=20ms", "--out", out)

        self.md("--out=whole")
        for out in killed_runs(self, line_for, self.folder, seed=7):
            self.assert_same_run(out, "whole")

    def test_signals_and_the_time_limit(self):
        self.control(**RICH, time_run="6000 steps")
        self.md("--out=whole")
        out = self.folder / "out"
        line = self.md_line("--out=out", "--resume")
        for number in (signal.SIGTERM, signal.SIGINT):
            size = (out / "STATIS").stat().st_size if out.exists() else 0
            with started(line, self.folder) as process:
                statis = out / "STATIS"
                wait_until(
                    lambda n=size, f=statis: f.exists() and f.stat().st_size > n + 5000, process
                )
                process.send_signal(number)
                self.assertIn("--resume", process.communicate()[1])
            self.assertEqual(self.summary("out")["ending"]["reason"], "signal")
        self.md("--out=out", "--resume", "--time-limit=1ms")
        self.assertEqual(self.summary("out")["ending"]["reason"], "job_time")
        self.md("--out=out", "--resume")
        self.assert_same_run("out", "whole")
        self.assertFalse((out / "backup-1").exists())

    def test_sigusr1_writes_one_and_goes_on(self):
        self.md("--checkpoint-every=never", "--out=quiet")
        self.assertNotIn("checkpoint.h5", self.files("quiet"))
        with started(
            self.md_line("--checkpoint-every=never", "--steps=15000"), self.folder
        ) as process:
            wait_until((self.folder / "STATIS").exists, process)
            process.send_signal(signal.SIGUSR1)
            process.communicate()
        self.assertEqual(self.revcon_step(), 15000)
        self.assertIn("checkpoint.h5", self.files())

    def test_a_longer_run_with_other_intervals_and_tuning_from_the_checkpoint(self):
        self.md("--out=whole", "--steps=80", "--skin=0.3")
        self.md("--skin=0.3")
        self.control(time_run="80 steps", stats_frequency="20 steps")
        self.md("--resume")
        self.assertEqual(self.statis_steps(), [0, 10, 20, 30, 40, 60, 80])
        self.assertEqual(self.summary()["skin"], 0.3)
        self.assertEqual(self.read("HISTORY"), self.read("whole/HISTORY"))
        self.assertEqual(self.read("OUTPUT").count("run terminated after"), 1)
        before = self.read("REVCON")
        self.md("--resume")
        self.assertEqual((self.summary()["steps"], self.read("REVCON")), (0, before))

    def test_on_other_ranks(self):
        self.md("--out=whole", "--steps=120")
        for ranks, steps in ((2, 40), (4, 80), (1, 120)):
            line = mpirun(ranks) + self.md_line("--resume", f"--steps={steps}")
            done = self.run_line(line)
            self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(self.history_steps(), self.history_steps("whole/HISTORY"))
        for (_, got), (_, wanted) in zip(self.statis(), self.statis("whole/STATIS"), strict=True):
            self.assert_close(got, wanted)

    def test_what_a_resumed_run_will_not_write_again_is_kept(self):
        self.control(**DISTRIBUTIONS, traj_start="500 steps")
        self.md()
        early = self.files()["checkpoint.h5"]
        self.assertNotIn("afresh", self.md("--resume", "--steps=90").stderr)
        later = self.files()
        (self.folder / "checkpoint.h5").write_bytes(early)
        self.md("--resume", "--steps=50")
        for name in ("STATIS", "REVCON", "RDFDAT", "OUTPUT"):
            self.assertEqual(self.files("backup-1")[name], later[name])
        rdf = self.files()["RDFDAT"]
        self.control(**DISTRIBUTIONS | {"rdf_binsize": "0.5 ang"}, traj_start="500 steps")
        self.assertIn("RDFDAT is not continued", self.md("--resume", "--steps=70").stderr)
        self.assertEqual(self.files("backup-2"), {"RDFDAT": rdf})

    def test_another_runs_files_are_not_appended_to(self):
        self.md()
        self.control(temperature="100 K")
        self.md("--steps=60")
        other = self.files()
        shutil.copy(self.folder / "backup-1/checkpoint.h5", self.folder)
        self.control()
        self.assertIn("another run", self.md("--resume", "--steps=60").stderr)
        self.assertEqual(self.statis_steps(), [50, 60])
        for name in ("OUTPUT", "STATIS", "HISTORY", "REVCON", "summary.json"):
            self.assertEqual(self.files("backup-2")[name], other[name])

    def assert_refused(self, reason, *words):
        before = self.files()
        [error] = errors_in(self.md("--resume", *words, status=2).stderr)
        self.assertIn(reason, error)
        self.assertEqual(self.files(), before)

    def test_other_physics_is_refused(self):
        self.md()
        self.assert_refused("raise steps", "--steps=30")
        self.control(temperature="151 K")
        self.assert_refused("ensemble.temperature was 150.0 and is now 151.0")
        self.control()
        self.write("FIELD", FIELD.replace("3.520", "3.521"))
        self.assert_refused("FIELD")
        self.write("FIELD", FIELD.replace("\n", "  \r\n"))
        self.write("CONFIG", config().replace("-7.36600", "-7.36", 1))
        self.assert_refused("CONFIG")
        self.write("CONFIG", config("Another title"))
        self.md("--resume", "--steps=50")

    def test_other_tail_corrections_of_a_table_are_refused(self):
        def table(tails):
            return f"No force\n0.1 20 204\nAr Ar {tails}\n" + "0 0 0 0\n" * 102

        self.write("FIELD", FIELD[: FIELD.lower().index("vdw")] + "vdw 1\nAr Ar tab\nclose\n")
        self.write("TABLE", table("-1 6"))
        self.md()
        for other in ("-2 6", "-1 7"):
            self.write("TABLE", table(other))
            self.assert_refused("TABLE_tails")
        self.write("TABLE", table("-1.0 6d0"))
        self.md("--resume", "--steps=50")

    def test_damage_is_refused(self):
        self.md()
        file = self.folder / "checkpoint.h5"
        whole = file.read_bytes()
        for damaged in (b"", whole[:-100], whole[:-4000] + bytes(4000), b"text\n" * 500):
            file.write_bytes(damaged)
            self.assert_refused("damaged")

    def test_a_full_disk_leaves_the_previous_one(self):
        self.control(traj_calculate="off", io_file_revcon="/dev/null")
        self.md()
        before = (self.folder / "checkpoint.h5").read_bytes()
        done = self.run_with_full_disk(self.md_line("--resume", "--steps=50"), len(before) - 1000)
        self.assertEqual(done.returncode, 1)
        self.assertIn("the previous checkpoint is whole", done.stderr)
        self.assertEqual((self.folder / "checkpoint.h5").read_bytes(), before)
        self.assertEqual(self.summary()["results"]["final"]["step"], 50)
        self.md("--resume", "--steps=50")

    def test_the_first_format_opens(self):
        shutil.copytree(FIXTURE, self.folder, dirs_exist_ok=True)
        self.md("--out=whole", "--steps=40")
        self.assertIn("checkpoint of step 20", self.md("--resume", "--steps=40").stderr)
        self.assert_close(self.statis()[-1][1], self.statis("whole/STATIS")[-1][1])
        got, wanted = (self.summary(folder)["results"]["averages"] for folder in (".", "whole"))
        self.assertEqual(got["samples"], wanted["samples"])
        self.assertAlmostEqual(got["temperature"]["mean"], wanted["temperature"]["mean"], places=5)
        self.assertEqual(self.read("RDFDAT"), self.read("whole/RDFDAT"))


if __name__ == "__main__":
    unittest.main()
