"""`--help`, `tercet example` and `tercet info`."""

import re
import shlex
import sys
import unittest

from command import ROOT, TERCET
from engines import ENGINES, EngineTest


class Help(EngineTest):
    def printed(self, *words, env=None):
        return self.succeed([TERCET, *words], env).stdout

    def test_the_commands_in_each_help_work(self):
        listed = self.printed("--help").split("SUBCOMMANDS:")[1].split("For example")[0]
        commands = re.findall(r"(?m)^  (\w+) ", listed)
        self.assertLessEqual({"transport", "md", "plasma", "report", "info"}, set(commands))
        top = self.folder
        for command in ([], *([name] for name in commands)):
            with self.subTest(command):
                self.folder = top / "".join(["help", *command])
                self.folder.mkdir()
                lines = self.printed(*command, "--help").split("For example:\n")[1].splitlines()
                shown = [shlex.split(line) for line in lines if line]
                self.assertIn(["tercet", *command], [words[: 1 + len(command)] for words in shown])
                for words in shown:
                    self.printed(*words[1:], env={"HOME": str(self.folder)})

    def test_each_example_is_copied_whole_and_its_command_takes_it(self):
        copied = set()
        for name in [line.split()[0] for line in self.printed("example").splitlines()]:
            told = self.printed("example", name, "--out", f"my {name}").splitlines()
            copied |= {path.read_bytes() for path in (self.folder / f"my {name}").iterdir()}
            first = shlex.split(told[1])
            brief = {"transport": "--events=1", "md": "--steps=0", "plasma": "--dry-run"}
            if first[0] == "tercet":
                self.printed(*first[1:], brief[first[1]])
        patterns = ("*.*", "geant4/*.*", "plasma/*.*", "md/*/*.py", "md/*/CON*", "md/*/FIELD")
        for pattern in patterns:
            for file in ROOT.glob(f"examples/{pattern}"):
                self.assertTrue(file.read_bytes() in copied, file)

    def test_an_example_replaces_nothing(self):
        (self.folder / "FIELD").write_text("mine")
        self.refuse([TERCET, "example", "water", "--out=."], "FIELD is there already")
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["mine"])
        self.refuse([TERCET, "example", "water", "--out=FIELD/below"], "cannot make the folder")
        self.refuse([TERCET, "example", "../water"], "expected one of", "zonal-flow")

    def test_info_tells_what_is_found(self):
        told = self.printed("info", env={"TERCET_PYTHON": sys.executable, "HOME": "/home/me"})
        for row in (
            "version +" + self.printed("--version").strip(),
            r"CPU +\d+ thread",
            r"MPI +\w",
            "data +/.*EMLOW",
            "tuning +/home/me/.cache/tercet/tuning",
            f"Python +{sys.version.split()[0]}, {re.escape(sys.executable)}",
        ):
            self.assertRegex(told, f"(?m)^{row}")

    def test_info_says_what_to_do_about_what_is_missing(self):
        told = self.printed("info", env={"G4LEDATA": "/absent", "TERCET_PYTHON": "/absent"})
        for advice in ("set G4LEDATA", "TERCET_PYTHON is '/absent'", "set HOME"):
            self.assertRegex(told, f"-> .*{advice}")

    def test_a_python_without_packages_is_named_as_the_cause(self):
        bare = self.folder / "bare"
        bare.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -S "$@"\n')
        bare.chmod(0o755)
        env = {"TERCET_PYTHON": str(bare)}
        self.assertIn("-m pip install matplotlib", self.printed("info", env=env))
        done = self.run_line([TERCET, "report", "."], env)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "^error: .*pip install.*\n$")

    def test_a_report_goes_to_the_backup_with_its_run(self):
        for engine in ENGINES:
            line = self.line(engine, f"--out={engine}")
            self.succeed(line)
            (self.folder / engine / "report.html").write_text("first")
            self.succeed(line)
            self.assertFalse((self.folder / engine / "report.html").exists())
            self.assertEqual((self.folder / engine / "backup-1/report.html").read_text(), "first")

    def test_a_report_imports_nothing_from_the_working_folder(self):
        (self.folder / "numpy.py").write_text("raise SystemExit(7)")
        self.succeed(self.line("md", "--steps=0"))
        self.assertIn("a page.html", self.printed("report", "tercet-out", "--out", "a page.html"))
        self.assertIn("<html", (self.folder / "a page.html").read_text())
        self.refuse([TERCET, "report", "absent"], "absent")


if __name__ == "__main__":
    unittest.main()
