import itertools
import math
import re
import statistics
import unittest

from command import ROOT
from md_command import DISTRIBUTIONS, EDGE, INPUTS, NAMES, MdTest, numbers

ALWAYS = {"OUTPUT", "REVCON", "REVIVE", "summary.json", "checkpoint.h5"}


def distance(a, b):
    return math.hypot(*(math.remainder(x - y, EDGE) for x, y in zip(a, b)))


class Results(MdTest):
    def tables(self, name):
        """The rows of RDFDAT or ZDNDAT under each heading."""
        lines = self.read(name).splitlines()
        count, bins = map(int, lines[1].split())
        self.assertEqual(len(lines), 2 + count * (bins + 1))
        return {
            tuple(lines[i].split()): [numbers(row) for row in lines[i + 1 : i + 1 + bins]]
            for i in range(2, len(lines), bins + 1)
        }

    def test_a_run_writes_beside_its_inputs_and_leaves_them_alone(self):
        inputs = self.files()
        done = self.md()
        self.assertEqual(set(self.files()), INPUTS | ALWAYS | {"STATIS", "HISTORY"})
        self.assertEqual({name: self.files()[name] for name in INPUTS}, inputs)
        self.assertEqual(self.statis_steps(), [0, 10, 20, 30, 40])
        self.assertEqual(self.history_steps(), [0, 10, 20, 30, 40])
        self.assertEqual(
            re.findall(r"(?m)^ +(\d+) -", self.read("OUTPUT"))[:4], ["0", "1", "20", "40"]
        )
        self.assertIn("ns per day", done.stdout)
        self.assertIn("device: CPU", done.stderr)

        summary = self.summary()
        self.assertEqual((summary["schema"], summary["engine"]), (1, "md"))
        self.assertEqual((summary["precision"], summary["steps"]), ("double", 40))
        self.assertEqual(summary["ending"]["reason"], "completed")
        self.assertEqual(summary["inputs"]["system"]["atoms"], 108)
        final, last = summary["results"]["final"], self.statis()[-1][1]
        keys = ["conserved_energy", "temperature", "potential_energy", "volume", "pressure"]
        self.assert_close([final[key] for key in keys], [last[i] for i in (0, 1, 2, 18, 26)])

    def test_out_takes_every_file(self):
        self.control(io_file_statis="elsewhere/stats.txt", io_file_revcon=self.folder / "last")
        self.md("--out=results")
        self.assertEqual({path.name for path in self.folder.iterdir()}, INPUTS | {"results"})
        self.assertLessEqual({"stats.txt", "last", "summary.json"}, set(self.files("results")))

    def test_no_steps_still_give_energies_and_forces(self):
        self.control(stats_frequency=None, print_frequency=None, traj_calculate="off")
        self.md("--steps=0")
        self.assertEqual(set(self.files()), INPUTS | ALWAYS - {"checkpoint.h5"} | {"STATIS"})
        self.assertEqual(self.statis_steps(), [0])
        lines = self.read("REVCON").splitlines()
        self.assertEqual(lines[1].split()[:4], ["2", "1", "108", "0"])
        self.assertGreater(max(abs(x) for line in lines[8::4] for x in numbers(line)), 1)
        self.assertIsNone(self.summary()["results"]["averages"])

    def test_two_runs_give_the_same_bytes(self):
        self.control(**DISTRIBUTIONS, traj_key="pos-vel-force", time_run="200 steps")
        for precision in ("mixed", "double"):
            for out in "ab":
                self.md(f"--out={out}", f"--precision={precision}", "--threads=2")
            first, second = self.files("a"), self.files("b")
            for name in ("STATIS", "HISTORY", "REVCON", "REVIVE", "RDFDAT", "ZDNDAT"):
                self.assertEqual(first[name], second[name], name)

    def test_averages_and_displacements_start_after_equilibration(self):
        for collect, first in (("off", 26), ("on", 1)):
            self.control(
                stats_frequency="1 steps",
                time_equilibration="25 steps",
                record_equilibration=collect,
            )
            self.md()
            records = [values for _, values in self.statis()]
            temperatures = [values[1] for values in records[first:]]
            averages = self.summary()["results"]["averages"]
            self.assertEqual(averages["steps"], len(temperatures))
            self.assert_close(
                [averages["temperature"]["mean"], averages["temperature"]["rms"]],
                [statistics.fmean(temperatures), statistics.pstdev(temperatures)],
                floor=1e-4,
            )
            self.assertEqual(records[26][37] < records[25][37] / 10, collect == "off")

    def test_the_rdf_is_a_count_of_the_pairs_in_history(self):
        self.control(**DISTRIBUTIONS, time_equilibration="20 steps")
        self.md()
        frames = self.history()[2:]
        tables = self.tables("RDFDAT")
        self.assertEqual(list(tables), [("Ar", "Ar"), ("Ar", "Kr"), ("Kr", "Kr")])
        for kinds, rows in tables.items():
            pairs = [
                (i, j)
                for i, j in itertools.combinations(range(108), 2)
                if (NAMES[i], NAMES[j]) == kinds
            ]
            distances = [distance(f.positions[i], f.positions[j]) for f in frames for i, j in pairs]
            self.assertEqual(len(rows), 30)
            for k, row in enumerate(rows):
                low, high = 0.25 * k, 0.25 * (k + 1)
                inner, outer = (sum(d < r for d in distances) / len(distances) for r in (low, high))
                g = (outer - inner) * EDGE**3 / (4 / 3 * math.pi * (high**3 - low**3))
                self.assert_close(row, [low + 0.125, g, outer * NAMES.count(kinds[1])])

    def test_the_z_density_is_a_count_of_the_atoms_in_history(self):
        self.control(**DISTRIBUTIONS, time_equilibration="20 steps")
        self.md()
        frames = self.history()[2:]
        tables = self.tables("ZDNDAT")
        self.assertEqual(list(tables), [("Ar",), ("Kr",)])
        width = EDGE / 15
        for (kind,), rows in tables.items():
            heights = [r[2] for f in frames for r, name in zip(f.positions, NAMES) if name == kind]
            self.assertEqual(len(rows), 15)
            for k, row in enumerate(rows):
                z = (k - 7) * width
                count = sum(abs(height - z) < width / 2 for height in heights)
                self.assert_close(row, [z, count / (len(frames) * width * EDGE**2)])

    def test_the_cell_of_an_nst_run_can_be_read_again(self):
        self.control(
            ensemble="nst", ensemble_barostat_coupling="2 ps", pressure_hydrostatic="1 katm"
        )
        self.md()
        energy = self.statis()[-1][1][2]
        self.write("CONFIG", self.read("REVCON"))
        self.md("--steps=0")
        self.assert_close([self.statis()[0][1][2]], [energy])

    def test_nfold_writes_a_larger_system(self):
        self.control(nfold="[ 2 1 1 ]")
        self.md("--steps=0", "--out=small")
        self.control(io_file_config="small/CONFIG_2_1_1", io_file_field="small/FIELD_2_1_1")
        self.md("--steps=0")
        self.assert_close([self.statis()[0][1][2]], [2 * self.statis("small/STATIS")[0][1][2]])

    def test_the_examples(self):
        for name, energy in (("argon", -3400), ("molten-salt", -3700), ("water", -46300)):
            with self.subTest(name):
                done = self.md(ROOT / "examples/md" / name, "--steps=10", f"--out={name}")
                self.assertNotIn("warning", done.stderr)
                final = self.summary(name)["results"]["final"]
                self.assert_close([final["potential_energy"]], [energy], share=0.03)


if __name__ == "__main__":
    unittest.main()
