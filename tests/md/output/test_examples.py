"""The examples of materials: a small cascade in iron, and an oxide with shells."""

import re
import sys
import unittest

from command import ROOT
from md_command import MdTest

EXAMPLES = ROOT / "examples/md"


class Examples(MdTest):
    def script(self, name, *words, status=0):
        done = self.run_line([sys.executable, "-B", EXAMPLES / "cascade" / name, *words])
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def test_iron_has_its_published_lattice_constant_and_cohesive_energy(self):
        self.script("prepare.py", "iron", "--cells=4", "--temperature=1")
        self.md("iron", "--steps=0")
        final = self.summary("iron")["results"]["final"]
        self.assertAlmostEqual(final["metal_energy"] / 128, -4.013, delta=5e-4)
        self.assertEqual(final["vdw_energy"], 0)
        # Half the last digit of the lattice constant is worth 0.09 katm.
        self.assertAlmostEqual(final["pressure"], 0, delta=0.09)
        self.assertIn("in use", self.script("prepare.py", "iron", status=2).stderr)

    def test_a_cascade_keeps_its_energy_and_leaves_defects(self):
        size = ["--cells=10", "--energy=0.4", "--equilibration=50", "--steps=1200"]
        self.script("prepare.py", "iron", *size)
        self.assertNotIn("warning", self.md("iron").stderr)
        report = self.script("report.py", "iron").stdout
        energies = [values[0] for step, values in self.statis("iron/STATIS") if step >= 90]
        error = max(abs(energy - energies[0] - 400) for energy in energies[2:]) / 400
        self.assertLess(error, 0.01)
        [printed] = re.findall(r"energy error: (\S+) %", report)
        self.assert_close([float(printed)], [100 * error], share=0.01)
        pairs = self.summary("iron")["results"]["defects"]["frenkel_pairs"]
        self.assertEqual(pairs[0], 0)
        self.assertGreater(max(pairs), pairs[-1])
        self.assertGreater(pairs[-1], 0)
        self.assertRegex(report, rf"Frenkel pairs: {max(pairs)} at .* ps, {pairs[-1]} left")
        self.assertIn("NRT estimate: 4,", report)

    def test_shells_are_reported_and_their_averages_resume(self):
        control = (EXAMPLES / "shells/CONTROL").read_text()
        self.write("CONTROL", control.replace("equilibration steps 1000", "equilibration steps 20"))
        line = [EXAMPLES / "shells", "--control", self.folder / "CONTROL"]
        self.md(*line, "--steps=60", "--out=whole")
        self.md(*line, "--steps=40", "--out=.")
        self.md(*line, "--steps=60", "--out=.", "--resume")
        results = self.summary()["results"]
        self.assertEqual(results, self.summary("whole")["results"])
        later = [values for step, values in self.statis() if step > 20]
        for key, column in (("shell_temperature", 19), ("shell_energy", 20)):
            mean = results["averages"][key]["mean"]
            self.assertGreater(mean, 0)
            self.assert_close([mean], [sum(values[column] for values in later) / len(later)])
            self.assertRegex(self.read("OUTPUT"), rf"# {key} .*{re.escape(f'{mean:.7E}')}")


if __name__ == "__main__":
    unittest.main()
