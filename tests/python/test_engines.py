"""The engines, called from Python, against the program."""

import contextlib
import io
import re
import threading
import unittest
import warnings
from pathlib import Path

import numpy as np
import tomllib
from command import GUN, ROOT, TERCET, WATER, command_line
from engines import PLASMA
from in_process import InProcessTest

import tercet
from tercet.options import MdOptions, PlasmaOptions, TransportOptions


class Engines(InProcessTest):
    def by_program(self, *line):
        done = self.run_line([*line, "--out=program", "--threads=1", "--device=cpu"])
        self.assertEqual(done.returncode, 0, done.stderr)
        return tercet.load("program")

    def assert_same(self, run, other):
        self.assertEqual(run.arrays.keys(), other.arrays.keys())
        for name, values in run.arrays.items():
            np.testing.assert_array_equal(values, other.arrays[name], name)

    def test_transport_gives_the_programs_result(self):
        run = tercet.transport(
            WATER,
            particle="e+",
            energy=np.float32(10),
            position=("-0.1 cm", 0, 0),
            direction=np.array([1.0, 0, 0]),
            events=np.int64(200),
            out=Path("a folder"),
            device="cpu",
        )
        self.assert_same(run, self.by_program(*command_line()))
        self.assertEqual(run.folder.name, "a folder")
        self.assertAlmostEqual(float(run.dataset.deposit.mean()), run.deposit.mean)

    def test_md_gives_the_programs_result(self):
        folder = tercet.example("argon")
        run = tercet.md(folder, steps=40, threads=1, device="cpu")
        self.assertEqual(run.folder, folder.resolve())
        self.assert_same(run, self.by_program(TERCET, "md", folder, "--steps=40"))

    def test_plasma_gives_the_programs_result(self):
        Path("case.toml").write_text(PLASMA)
        changes = {"time.window": (1, np.float64(4)), "profiles.R_over_LT": 8, "run": "turbulence"}
        run = tercet.plasma("case.toml", set=changes, device="cpu")
        settings = ["--set=time.window=[1,4]", "--set=profiles.R_over_LT=8"]
        self.assert_same(run, self.by_program(TERCET, "plasma", "case.toml", *settings))

    def test_a_scan_has_a_point_for_each_value(self):
        Path("case.toml").write_text(PLASMA)
        scan = tercet.plasma("case.toml", scan={"profiles.R_over_LT": np.linspace(5, 7, 2)})
        self.assertIsInstance(scan, tercet.PlasmaScan)
        self.assertEqual(scan.dataset.chi.shape, (2,))

    def test_results_go_where_a_file_of_options_says(self):
        options = "".join(f'{key} = "{value}"\n' for key, value in GUN.items())
        Path("in").mkdir()
        Path("in/gun.toml").write_text(f'geometry = "{WATER}"\nout = "here"\n{options}')
        self.assertEqual(tercet.transport("in/gun.toml").folder, Path("in/here").resolve())

    def test_an_edited_detector_is_read_again(self):
        water = tercet.transport(self.edited(), **GUN).deposit.mean
        self.assertEqual(tercet.transport(self.edited(), **GUN).deposit.mean, water)
        thin = self.edited(("G4_WATER", "G4_Galactic"))
        self.assertLess(tercet.transport(thin, **GUN).deposit.mean, 1e-6 * water)

    def test_every_option_is_a_keyword(self):
        not_for_python = {"help", "no_overlap", "self_halo", "split", "dry_run", "set", "scan"}
        engines = {"transport": TransportOptions, "md": MdOptions, "plasma": PlasmaOptions}
        for engine, options in engines.items():
            flags = re.findall(
                r"(?m)^ {2,12}--([a-z-]+)", self.run_line([TERCET, engine, "-h"]).stdout
            )
            self.assertEqual(
                {flag.replace("-", "_") for flag in flags} - not_for_python,
                set(options.__annotations__) - {"verbose", "progress"},
            )

    def test_bad_input_is_an_exception_and_the_next_run_works(self):
        folder = tercet.example("argon")
        for call, words in (
            (lambda: tercet.md("absent"), "CONTROL"),
            (lambda: tercet.md(folder, steps=-1), "found '-1'"),
            (lambda: tercet.md(folder, out="a\0b"), "null character"),
            (lambda: tercet.plasma("--help"), "--help"),
            (lambda: tercet.transport(WATER, **GUN | {"energy": "1,5"}), "decimal point"),
            (lambda: tercet.transport(self.edited(("G4_WATER", "mud")), **GUN), "mud"),
            (lambda: tercet.example("argon"), "is there already"),
            (lambda: tercet.example("neon"), "argon"),
        ):
            with self.subTest(words), self.assertRaisesRegex(tercet.InputError, words):
                call()
        with self.assertRaisesRegex(TypeError, "'step', expected one of .*steps"):
            tercet.md(folder, step=1)
        self.assertGreater(tercet.transport(WATER, **GUN).deposit.mean, 1)

    def test_a_failed_run_is_an_exception_and_keeps_its_files(self):
        control = tercet.example("argon") / "CONTROL"
        control.write_text(control.read_text().replace("10 fs", "900 fs"))
        with self.assertRaisesRegex(tercet.RunError, "last good configuration"):
            tercet.md("argon")
        self.assertEqual(tercet.load("argon").status, "blow_up")

    def test_warnings_name_the_callers_line(self):
        Path("case.toml").write_text(PLASMA)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            run = tercet.plasma("case.toml")
        told = [w for w in caught if w.category is tercet.TercetWarning]
        self.assertTrue(run.warnings)
        self.assertLessEqual(set(run.warnings), {str(w.message) for w in told})
        self.assertEqual({w.filename for w in told}, {__file__})

    def test_verbose_prints_what_the_program_does(self):
        printed, said = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(said):
            tercet.md(tercet.example("argon"), steps=20, verbose=True, profile=True)
        self.assertIn("Wrote the results in argon", printed.getvalue())
        self.assertRegex(said.getvalue(), r"(?s)device: .*20/20 steps\n")

    def test_python_goes_on_during_a_run_and_can_stop_it(self):
        class EnoughError(Exception):
            pass

        steps = []

        def watch(done, total):
            steps.append(done)
            if len(steps) == 3:
                raise EnoughError(total)

        # The run would take days, so the callback can come only while it goes on.
        with self.assertRaisesRegex(EnoughError, "1000000000"):
            tercet.md(tercet.example("argon"), steps=10**9, progress=watch)
        self.assertEqual(steps, sorted(set(steps)))
        self.assertEqual(tercet.load("argon").status, "signal")

    def test_threads_take_turns(self):
        runs = {}

        def run(out):
            runs[out] = tercet.transport(WATER, **GUN, out=out).deposit

        threads = [threading.Thread(target=run, args=(out,)) for out in "abc"]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(list(runs.values()), 3 * [tercet.transport(WATER, **GUN).deposit])

    def test_one_version(self):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        self.assertEqual(project["version"], tercet.__version__)
        self.assertIn(f"tercet {tercet.__version__}\n", tercet.info())

    def test_every_public_name_is_there(self):
        for name in tercet.__all__:
            self.assertTrue(callable(getattr(tercet, name)), name)


if __name__ == "__main__":
    unittest.main()
