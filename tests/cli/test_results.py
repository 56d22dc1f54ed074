import os
import subprocess
import unittest

import h5py
import numpy as np
from command import ROOT, TERCET, CommandTest, command_line

ELECTRON_MASS = 0.51099891


class Results(CommandTest):
    def test_files_agree_with_each_other(self):
        summary = self.summary_of(command_line(events=3000, depth="40,0,8cm"))
        with h5py.File(self.folder / "tercet-out/transport.h5") as arrays:
            events = {name: column[:] for name, column in arrays["events"].items()}
            depth = arrays["depth"]
            outside = depth.attrs["deposit_before"] + depth.attrs["deposit_beyond"]
            self.assertAlmostEqual(depth["deposit"][:].sum() + outside, summary["deposit"]["mean"])
            np.testing.assert_allclose(depth["edges"][:], np.linspace(0, 80, 41))
            exits = events["exit_angle"][~np.isnan(events["exit_angle"])]
            self.assertGreater(len(exits), 0)
            counts, _ = np.histogram(exits, arrays["exit_angle/edges"][:])
            np.testing.assert_allclose(arrays["exit_angle/fraction"][:], counts / 3000)

        self.assertAlmostEqual(events["deposit"].mean(), summary["deposit"]["mean"])
        self.assertAlmostEqual(events["deposit"].std(ddof=1), summary["deposit"]["rms"])
        water = summary["materials"]["G4_WATER"]
        self.assertAlmostEqual(water["error"] / summary["deposit"]["error"], 1, delta=0.2)
        total = events["deposit"] + events["escaped"] + events["killed"]
        np.testing.assert_allclose(total, 10 + 2 * ELECTRON_MASS * (1 - events["positrons_lost"]))

    def test_units_and_toml_give_the_same_run(self):
        plain = self.summary_of(command_line(field="0,0,0.5", cut="1"))
        spaced = [TERCET, "transport", self.edited(), "--particle", "e+", "--energy", "0.01GeV"]
        spaced += ["--position", "-0.1cm,0,0", "--direction", "5,0,0", "--events", "2e2"]
        spaced += ["--field", "0,0,500mT", "--cut", "1000um", "--device", "cpu"]
        self.assertEqual(self.summary_of(spaced)["volumes"], plain["volumes"])

        (self.folder / "cases").mkdir()
        toml = self.folder / "cases/run.toml"
        toml.write_text(
            '\ufeffgeometry = "../edited.gdml"\r\nParticle = "E+"\r\nENERGY = "1d4 KEV"\r\n'
            'position = ["-1 mm", 0, 0.0]\r\ndirection = [1, 0, 0]\r\nfield = [0, 0, 0.5]\r\n'
            "cut = 1\r\nevents = 7",
            encoding="utf-8",
        )
        from_file = self.summary_of([TERCET, "transport", toml, "--events=200", "--device=cpu"])
        self.assertEqual(from_file["volumes"], plain["volumes"])
        self.assertTrue((self.folder / "tercet-out/backup-2/transport.h5").exists())

    def test_gdml_as_editors_save_it(self):
        clean = self.summary_of(command_line())["deposit"]
        for encoding, declared in (
            ("utf-8-sig", "UTF-8"),
            ("utf-16", "UTF-16"),
            ("latin-1", "ISO-8859-1"),
        ):
            with self.subTest(encoding):
                changes = [("\n", "\r\n"), ("UTF-8", declared), ('"water"', '"eau &quot;é&quot;"')]
                summary = self.summary_of(command_line(self.edited(*changes, encoding=encoding)))
                self.assertEqual(summary["deposit"], clean)
                self.assertIn('eau "é"', summary["volumes"])

    def test_the_example_runs_quietly(self):
        done = self.run_line(
            [TERCET, "transport", ROOT / "examples/calorimeter.toml", "--events=2"]
        )
        self.assertEqual(done.returncode, 0)
        self.assertIn("G4_lAr", done.stdout)
        self.assertRegex(done.stderr, r"\Adevice: .*\n(\[.*\n)+\Z")

    def test_a_log_that_cannot_be_written_loses_nothing(self):
        line = ["/bin/sh", "-c", 'exec "$@" 2>/dev/full', "sh", *command_line()]
        self.assertEqual(self.summary_of(line)["events"], 200)

    def test_no_library_is_taken_from_the_working_folder(self):
        (self.folder / "libstdc++.so.6").write_text("not a library")
        self.assertEqual(self.summary_of(command_line())["events"], 200)

    def test_memory_grows_only_by_the_results_of_each_event(self):
        self.skip_if_sanitized()

        def peak_bytes(events):
            line = command_line(energy="0.05", particle="gamma", events=events)
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with subprocess.Popen(line, cwd=self.folder, **quiet) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return 1024 * usage.ru_maxrss

        # An event's results take 40 bytes, and a track 96.
        self.assertLess((peak_bytes(3_000_000) - peak_bytes(500_000)) / 2_500_000, 42)


if __name__ == "__main__":
    unittest.main()
