import math
import os
import signal
import subprocess
import unittest

from md_command import DISTRIBUTIONS, MdTest, config, numbers

ENDLESS = {"time_run": "1000000000 steps", "traj_interval": "1000 steps"}


class Stops(MdTest):
    def assert_stopped(self, reason):
        summary = self.summary()
        self.assertEqual(summary["ending"]["reason"], reason)
        self.assertEqual(self.revcon_step(), summary["results"]["final"]["step"])
        self.assertIn(summary["ending"]["message"], self.read("OUTPUT"))

    def test_job_time(self):
        self.control(**ENDLESS, time_job="1.2 s", time_close="1 s")
        self.assertIn("job time", self.md().stderr)
        self.assert_stopped("job_time")

    def test_signals(self):
        self.control(**ENDLESS, **DISTRIBUTIONS)
        for number in (signal.SIGINT, signal.SIGTERM):
            line = self.md_line("--output=SCREEN")
            with subprocess.Popen(
                line, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
            ) as run:
                next(row for row in run.stdout if row.split()[:1] == ["20"])
                run.send_signal(number)
                self.write("OUTPUT", run.stdout.read())
            self.assertEqual(run.returncode, 0)
            self.assert_stopped("signal")
            self.assertIn("run terminated after", self.read("OUTPUT"))
            self.assertLessEqual({"RDFDAT", "ZDNDAT"}, set(self.files()))

    def test_a_blow_up_leaves_the_last_good_configuration(self):
        self.control(timestep="0.2 ps", temperature="2000 K", time_run="1000 steps")
        done = self.md(status=1)
        self.assertRegex(done.stderr, r"error: .*step \d+.*atom.*last good.*REVCON\n\Z")
        self.assert_stopped("blow_up")
        self.assertNotIn("run terminated", self.read("OUTPUT"))
        positions = [x for line in self.read("REVCON").splitlines()[6::4] for x in numbers(line)]
        self.assertEqual(sum(map(math.isfinite, positions)), 3 * 108)

    def test_a_full_disk(self):
        done = self.run_with_full_disk(self.md_line(), 60_000)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "error: cannot write .*HISTORY: File too large")
        self.assertEqual(self.history_steps(), [0, 10, 20])

    def test_a_pipe_is_written_to_and_not_moved(self):
        os.mkfifo(self.folder / "STATIS")
        with subprocess.Popen(
            self.md_line(), cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ):
            self.assertEqual(self.statis_steps(), [0, 10, 20, 30, 40])
        self.assertTrue((self.folder / "STATIS").is_fifo())


class BadInput(MdTest):
    def assert_refused(self, words, *flags):
        self.write("STATIS", "earlier")
        before = self.files()
        done = self.md(*flags, status=2)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, rf"\Aerror: [^\n]*{words}[^\n]*\n\Z")
        self.assertEqual(self.files(), before)

    def test_options(self):
        for flag, words in [
            ("--steps=-1", "--steps.*whole number"),
            ("--precision=single", "mixed or double"),
            ("--dialect=3", "modern or classic"),
            ("--skin=0", "--skin.*more than 0"),
            ("--control=absent", "absent"),
            ("--out=FIELD", "FIELD.*--out"),
            ("nowhere", "nowhere"),
        ]:
            with self.subTest(flag):
                self.assert_refused(words, flag)

    def test_names_of_outputs(self):
        (self.folder / "folder").mkdir()
        for name, words in [
            ("FIELD", "an input"),
            ("./STATIS", "two outputs"),
            ("folder", "folder"),
        ]:
            with self.subTest(name):
                self.control(io_file_history=name)
                self.assert_refused(words)

    def test_an_unknown_directive(self):
        self.control(colour="red")
        self.assert_refused("CONTROL.*colour")

    def test_overlapping_atoms(self):
        lines = config().splitlines()
        lines[8] = lines[6]
        self.write("CONFIG", "\n".join(lines))
        self.assert_refused("atom")


if __name__ == "__main__":
    unittest.main()
