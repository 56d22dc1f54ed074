"""DEFECTS, RSDDAT, MSDTMP and VAFDAT, against exact answers and counts made from HISTORY."""

import math
import shutil
import unittest

from launch import errors_in, mpirun
from md_command import EDGE, FIELD, NAMES, MdTest, config, numbers

BOLTZMANN = 0.831451115
SURVEYS = {
    "defects_calculate": "on",
    "defects_start": "10 steps",
    "defects_interval": "20 steps",
    "defects_distance": "0.4 ang",
    "displacements_calculate": "on",
    "displacements_start": "0 steps",
    "displacements_interval": "10 steps",
    "displacements_distance": "0.5 ang",
    "msd_calculate": "on",
    "msd_start": "0 steps",
    "msd_frequency": "20 steps",
}
VAF = {"vaf_calculate": "on", "vaf_frequency": "10 steps", "vaf_binsize": "25", "vaf_print": "on"}
EVERY_PROFILE = {"vaf_averaging": "off"}
FILES = ("DEFECTS", "defect_counts.txt", "RSDDAT", "MSDTMP", "VAFDAT_Ar", "VAFDAT_Kr")
SITES = [numbers(line) for line in config().splitlines()[6::2]]


def distance(a, b):
    return math.hypot(*(math.remainder(x - y, EDGE) for x, y in zip(a, b)))


class Analyses(MdTest):
    def setUp(self):
        super().setUp()
        self.write("REFERENCE", config())

    def frames(self, name):
        """By step: the words of each line after the first."""
        lines = self.read(name).splitlines()
        self.assertEqual(len({len(line) for line in lines}), 1)
        frames = {}
        for words in map(str.split, lines[2:]):
            if words[0] == "timestep":
                self.assertNotIn(int(words[1]), frames)
                frame = frames[int(words[1])] = []
            else:
                frame.append(words)
        self.assertEqual(numbers(lines[1])[1:], [len(frames), len(lines)])
        return frames

    def profiles(self, name):
        """A list of (C(0), the time of the origin, rows)."""
        blocks = self.read(name).split("\n", 1)[1].strip().split("\n\n\n\n")
        lines = [block.splitlines() for block in blocks]
        return [(*numbers(head[18:]), [numbers(row) for row in rows]) for head, *rows in lines]

    def start_from(self, field, atoms, **changes):
        """`atoms` are names, positions and velocities."""
        lines = ["Start", "1 1", f"{EDGE} 0 0", f"0 {EDGE} 0", f"0 0 {EDGE}"]
        for name, *vectors in atoms:
            lines += [name, *(" ".join(map(str, vector)) for vector in vectors)]
        self.write("CONFIG", "\n".join(lines) + "\n")
        self.write("FIELD", field)
        nve = {"ensemble": "nve", "ensemble_method": None, "ensemble_thermostat_coupling": None}
        self.control(**nve, restart="noscale", fixed_com="off", **changes)

    def test_defects_and_displacements_are_those_of_history(self):
        self.control(**SURVEYS, temperature="900 K", timestep="0.005 ps", time_run="190 steps")
        done = self.md()
        history = {frame.step: frame.positions for frame in self.history()}
        defects = self.frames("DEFECTS")
        self.assertEqual(list(defects), list(range(10, 191, 20)))
        pairs = []
        for step, lines in defects.items():
            apart = [[distance(atom, site) for site in SITES] for atom in history[step]]
            vacant = [k + 1 for k in range(108) if min(row[k] for row in apart) >= 0.4]
            loose = [k + 1 for k in range(108) if min(apart[k]) >= 0.4]
            wanted = [[f"i_{NAMES[k - 1]}", str(k)] for k in loose]
            wanted += [[f"v_{NAMES[k - 1]}", str(k)] for k in vacant]
            self.assertEqual(lines[4::2], wanted)
            self.assertEqual(lines[0][1::2], [str(len(x)) for x in (wanted, loose, vacant)])
            pairs.append(108 - len({row.index(min(row)) for row in apart}))
        self.assertGreater(pairs[-1], 0)
        self.assertEqual(self.summary()["results"]["defects"]["frenkel_pairs"], pairs)
        table = [numbers(line) for line in self.read("defect_counts.txt").splitlines()[1:]]
        self.assertEqual([row[2] for row in table], pairs)
        self.assertRegex(self.read("OUTPUT"), rf"frenkel_pairs +{pairs[-1]}\n")
        self.assertIn(f"at step 190: {pairs[-1]}\n", done.stdout)

        displaced = self.frames("RSDDAT")
        self.assertEqual(list(displaced), list(history))
        for step, lines in displaced.items():
            moves = enumerate(map(distance, history[step], SITES), 1)
            far = [(index, move) for index, move in moves if move > 0.5]
            self.assertEqual([int(words[1]) for words in lines[4::2]], [k for k, _ in far])
            self.assert_close([float(w[2]) for w in lines[4::2]], [m for _, m in far], floor=6e-4)

    def test_free_atoms_fly_through_the_cell(self):
        velocities = [(k / 4, -30, k % 7) for k in range(108)]
        free = FIELD[: FIELD.index("vdw")] + "close\n"
        self.start_from(free, zip(NAMES, SITES, velocities), **SURVEYS, **VAF)
        self.md()
        speeds = [math.hypot(*v) for v in velocities]
        masses = [39.948 if name == "Ar" else 83.798 for name in NAMES]
        temperatures = [m * v**2 / (3 * BOLTZMANN) for m, v in zip(masses, speeds)]
        frames = self.frames("MSDTMP")
        self.assertEqual(list(frames), [0, 20, 40])
        for step, lines in frames.items():
            flown = [0.01 * step * speed for speed in speeds]
            self.assert_close([float(words[2]) for words in lines], flown, share=1e-4)
            self.assert_close([float(words[3]) for words in lines], temperatures, share=1e-4)
        vaf = self.summary()["results"]["vaf"]
        mean_square = sum(v**2 for v in speeds[72:]) / 36
        self.assertEqual(vaf["origins"], 2)
        self.assert_close([vaf["mean_square_velocity"]["Kr"]], [mean_square])
        self.assert_close([vaf["diffusion"]["Kr"]], [10 * mean_square * 0.25 / 3])

    def test_an_oscillator_gives_a_cosine(self):
        field = (
            "Spring\nunits internal\nmolecules 1\nPair\nnummols 1\natoms 2\nA 2 0\nB/1 4 0 1 1\n"
            "bonds 1\nharm 1 2 200 3\nfinish\nclose\n"
        )
        atoms = [("A", (1, 0, 0), (2, 0, 0)), ("B/1", (-2, 0, 0), (0, 0, 0))]
        # Ten origins span a period, 2 pi / 10 ps.
        step = 2 * math.pi / 1e4
        run = VAF | {"vaf_frequency": "100 steps", "vaf_binsize": "450", "time_run": "1400 steps"}
        run |= {"timestep": f"{step} ps"}
        self.start_from(field, atoms, **run)
        self.md()
        [(at_origin, last_origin, rows)] = self.profiles("VAFDAT_A")
        self.assert_close([at_origin, last_origin], [2, 900 * step], share=1e-4)
        self.assert_close([t for t, _ in rows], [k * step for k in range(451)])
        self.assert_close([z for _, z in rows], [math.cos(10 * t) for t, _ in rows], floor=1e-4)
        self.assertIn("".join(f"{x:14.6E}" for x in rows[-1]), self.read("OUTPUT"))
        self.assertEqual({z for _, z in self.profiles("VAFDAT_B_1")[0][2]}, {0})

        self.start_from(field, atoms, **run, **EVERY_PROFILE)
        self.md()
        profiles = self.profiles("VAFDAT_A")
        self.assert_close([t for _, t, _ in profiles], [100 * k * step for k in range(10)], 1e-4)
        for at_origin, t0, rows in profiles:
            wanted = [4 * math.cos(10 * t0) * math.cos(10 * (t0 + t)) for t, _ in rows]
            self.assert_close([at_origin * z for _, z in rows], wanted, floor=3e-4)

    def test_references(self):
        self.control(**SURVEYS, defects_backup="on")
        self.write("REFERENCE", config().replace("Kr", "Xe") + "Hole\n0.1 0.2 0.3\n")
        self.assertIn("REFERENCE1 is missing", self.md().stderr)
        results = self.summary()["results"]
        self.assertEqual(results["defects1"]["reference"], "CONFIG")
        self.assertEqual(results["defects"]["ws_vacancies"], [1, 1])
        self.assertEqual(results["defects1"]["ws_vacancies"], [0, 0])
        self.assertEqual(self.frames("DEFECTS")[10][-2], ["v_Hole", "109"])

        # The same lattice in a larger cell.
        lines = [
            line if k < 2 or line in NAMES else " ".join(str(1.25 * x) for x in numbers(line))
            for k, line in enumerate(config().splitlines())
        ]
        self.write("REFERENCE1", "\n".join(lines))
        self.assertIn("strained by 20 %", self.md().stderr)
        self.assertEqual(self.read("DEFECTS1"), self.read("backup-1/DEFECTS1"))

    def assert_refused(self, reason):
        before = self.files()
        [error] = errors_in(self.md(status=2).stderr)
        self.assertIn(reason, error)
        self.assertEqual(self.files(), before)

    def test_bad_input_loses_nothing(self):
        self.control(**SURVEYS)
        self.md()
        for text, reason in (
            (config().replace("0 1\n", "0 0\n", 1), "expected a cell"),
            (config().replace("0 1\n", "1 1\n", 1), "REFERENCE:8: found 'Ar', expected a velocity"),
            (config().replace(f"0 0 {EDGE}", "0 0 0"), "REFERENCE:5: found a cell"),
            (config() + "Ar\n", "a position"),
            (config() + "1 2 3\n", "expected the name of a site"),
            (config()[: config().index("Ar")], "a site"),
        ):
            self.write("REFERENCE", text)
            self.assert_refused(reason)
        self.write("REFERENCE", config())
        self.control(**SURVEYS, io_file_msd="REFERENCE")
        self.assert_refused("it is an input")

    def test_a_restart_goes_on_without_a_missing_lattice(self):
        run = SURVEYS | {"defects_backup": "on"}
        self.control(**run)
        self.md()
        self.control(**run, restart="continue")
        for steps in (60, 80):
            shutil.copy(self.folder / "REVCON", self.folder / "CONFIG")
            self.assertIn("no defects are sought", self.md(f"--steps={steps}").stderr)
            self.assertEqual(list(self.frames("DEFECTS")), [10, 30, 50])
            self.assertEqual(list(self.frames("DEFECTS1")), [10, 30])
            (self.folder / "REFERENCE").unlink(missing_ok=True)
        self.assertNotIn("defects", self.summary()["results"])
        self.md("--resume", "--steps=90")

    def test_an_impact_that_never_comes_is_noted(self):
        impact = {"impact_part_index": "1", "impact_energy": "0.1 eV", "impact_time": "40 steps"}
        self.control(**impact)
        self.assertIn("no impact", self.md().stderr)
        self.assertNotIn("no impact", self.md("--steps=41").stderr)

    def test_earlier_files_move_to_the_backup(self):
        self.control(**SURVEYS, **VAF)
        self.md()
        earlier = self.files()
        self.control()
        self.md()
        for name in FILES:
            self.assertEqual(self.files("backup-1")[name], earlier[name])
            self.assertNotIn(name, self.files())
        self.assertIn("REFERENCE", self.files())

    def test_a_resumed_run_writes_the_same(self):
        for number, averaging in enumerate(({}, EVERY_PROFILE)):
            self.control(**SURVEYS, **VAF, **averaging, time_run="100 steps")
            whole, out = f"whole-{number}", f"out-{number}"
            self.md(f"--out={whole}")
            self.md(f"--out={out}", "--steps=7")
            self.md(f"--out={out}", "--resume", "--steps=45")
            checkpoint = self.folder / out / "checkpoint.h5"
            early = checkpoint.read_bytes()
            self.md(f"--out={out}", "--resume", "--steps=83")
            checkpoint.write_bytes(early)  # as if the run had been killed
            self.assertNotIn("afresh", self.md(f"--out={out}", "--resume").stderr)
            for name in FILES:
                self.assertEqual(self.read(f"{out}/{name}"), self.read(f"{whole}/{name}"), name)
            for key in ("defects", "vaf"):
                self.assertEqual(*(self.summary(f)["results"][key] for f in (out, whole)))
            self.assertFalse((self.folder / out / "backup-1").exists())

    def test_a_resumed_average_with_other_settings_starts_afresh(self):
        self.control(**VAF)
        self.md()
        earlier = self.read("VAFDAT_Ar")
        self.control(**VAF | {"vaf_binsize": "5"})
        self.md("--resume", "--steps=70")
        self.assertEqual(self.read("backup-1/VAFDAT_Ar"), earlier)
        self.assertEqual(self.summary()["results"]["vaf"]["origins"], 2)

    def test_a_restart_appends(self):
        run = SURVEYS | VAF | EVERY_PROFILE
        self.control(**run)
        self.md("--steps=50", "--out=first")
        self.md("--steps=80")
        longer = self.files()
        shutil.copy(self.folder / "first/REVCON", self.folder / "CONFIG")
        shutil.copy(self.folder / "first/REVIVE", self.folder / "REVOLD")
        self.control(**run, restart="continue")
        self.md("--steps=90")
        for name in FILES:
            self.assertEqual(self.files("backup-1")[name], longer[name])
        self.assertEqual(list(self.frames("DEFECTS")), [10, 30, 50, 70, 90])
        self.assertEqual(list(self.frames("RSDDAT")), list(range(0, 91, 10)))
        self.assertEqual(list(self.frames("MSDTMP")), [0, 20, 40, 60, 80])
        rows = self.read("defect_counts.txt").splitlines()
        self.assertEqual(rows[:-1], longer["defect_counts.txt"].decode().splitlines())
        self.assertEqual([t for _, t, _ in self.profiles("VAFDAT_Kr")], [0, 0.1, 0.2, 0.5, 0.6])

    def test_ranks_write_the_same_and_resume_on_others(self):
        self.control(**SURVEYS, **VAF, defects_backup="on", time_run="70 steps")
        self.md("--out=alone")
        for ranks, steps in ((4, 33), (2, 70)):
            line = mpirun(ranks) + self.md_line("--resume", f"--steps={steps}")
            done = self.run_line(line)
            self.assertEqual(done.returncode, 0, done.stderr)
        for name in (*FILES, "DEFECTS1"):
            for a, b in zip(
                self.read(name).split(), self.read(f"alone/{name}").split(), strict=True
            ):
                if a != b:
                    self.assert_close([float(a)], [float(b)], floor=1e-7)


if __name__ == "__main__":
    unittest.main()
