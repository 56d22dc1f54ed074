"""What `tercet md` writes of its minimisations."""

import unittest

from launch import mpirun
from md_command import MdTest, numbers


class Minimisation(MdTest):
    def minimise(self, **changes):
        given = {
            "minimisation_criterion": "force",
            "minimisation_tolerance": "1 internal_f",
            "minimisation_frequency": "15 steps",
            "time_equilibration": "35 steps",
            "stats_frequency": "5 steps",
        }
        self.control(**given | changes)

    def reports(self, name="OUTPUT"):
        """A list of [step, passes, first energy, energy, reached, tolerance]."""
        lines = self.read(name).splitlines()
        return [numbers(b) for a, b in zip(lines, lines[1:]) if a.startswith("Minimised")]

    def test_each_is_in_output_and_the_lowest_in_cfgmin(self):
        self.minimise()
        self.md()
        reports = self.reports()
        self.assertEqual([report[0] for report in reports], [5, 20, 35])
        statis = dict(self.statis())
        for step, _, first, energy, reached, tolerance in reports:
            self.assert_close([energy], [statis[step][2]])
            self.assertLess(energy, first)
            self.assertLessEqual(reached, tolerance)
        lowest = min(report[3] for report in reports)
        self.assert_close(numbers(self.read("CFGMIN").splitlines()[1])[4:5], [lowest])

        self.write("CONFIG", self.read("CFGMIN"))
        self.control()
        self.md("--steps=0", "--out=again")
        self.assert_close([self.statis("again/STATIS")[0][1][2]], [lowest], 1e-5)

    def test_ranks_and_a_resumed_run_write_the_same(self):
        self.minimise()
        self.md("--out=whole", "--precision=double")
        self.md("--out=parts", "--precision=double", "--steps=20", "--checkpoint-every=1h")
        self.md("--out=parts", "--precision=double", "--resume")
        self.assertEqual(self.reports("parts/OUTPUT"), self.reports("whole/OUTPUT"))
        self.assertEqual(self.read("parts/CFGMIN"), self.read("whole/CFGMIN"))
        done = self.run_line(mpirun(2) + self.md_line("--out=ranks", "--precision=double"))
        self.assertEqual(done.returncode, 0, done.stderr)
        got, wanted = (self.read(f"{out}/CFGMIN").splitlines()[6::2] for out in ("ranks", "whole"))
        self.assert_close(numbers(" ".join(got)), numbers(" ".join(wanted)), floor=1e-6)

    def test_one_that_does_not_converge_is_a_warning(self):
        # The atoms repel up to the cutoff, and beyond it their bond pulls them back.
        pair = "Pair\nnummols 1\natoms 2\nAr 40 0 2\nbonds 1\n-hrm 1 2 100 5\nfinish"
        self.write("FIELD", f"\nunits kJ\nmolecules 1\n{pair}\nvdw 1\nAr Ar 12-6 1e13 0\nclose\n")
        self.write("CONFIG", "\n0 1\n20 0 0\n0 20 0\n0 0 20\nAr\n0 0 0\nAr\n7 0 0\n")
        self.minimise(minimisation_frequency=None)
        done = self.md("--steps=0")
        for text in (done.stderr, self.read("OUTPUT")):
            self.assertIn("warning: the minimisation at step 0 stopped after", text)
        self.assertIn("the minimisation at step 0", self.summary()["warnings"][-1])

    def test_cfgmin_stays_while_it_is_the_input(self):
        self.minimise()
        self.md()
        minimum = self.read("CFGMIN")
        self.control(io_file_config="CFGMIN")
        self.md()
        self.write("OUTPUT", "Another run's\n")
        self.assertIn("of another run", self.md("--resume", "--steps=50").stderr)
        self.assertEqual(self.read("CFGMIN"), minimum)


if __name__ == "__main__":
    unittest.main()
