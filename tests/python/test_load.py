"""tercet.load, against summary.json, other readers and the known input."""

import importlib.util
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
import unittest

import h5py
import numpy as np
import sample_runs as runs
from numpy.testing import assert_allclose, assert_array_equal
from sample_runs import FRAMES, NVE, RDF, copy_of, edit, sample

from tercet.errors import InputError, TercetWarning
from tercet.results import MdRun, PlasmaRun, PlasmaScan, TransportRun, load

EDGE = 28.9  # of the argon's cell, in Å


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


def needs(module):
    return unittest.skipUnless(importlib.util.find_spec(module), f"{module} is not installed")


class LoadTest(unittest.TestCase):
    def assert_refused(self, action, *words):
        with self.assertRaises(InputError) as caught:
            action()
        for word in words:
            self.assertIn(str(word), str(caught.exception))

    def assert_same_arrays(self, first, second, rtol=0):
        self.assertEqual(first.arrays.keys(), second.arrays.keys())
        for name, values in first.arrays.items():
            if values.dtype.kind == "f":
                assert_allclose(second.arrays[name], values, rtol=rtol, err_msg=name)
            else:
                assert_array_equal(second.arrays[name], values, name)


class EveryRun(LoadTest):
    @needs("xarray")
    def test_dataset_has_each_array_with_dimensions_and_units(self):
        for name in runs.RECIPES:
            with self.subTest(name):
                run = load(sample(name))
                self.assertEqual(run.summary, summary_in(sample(name)))
                self.assertEqual(set(run.dataset.variables), set(run.arrays))
                for key, values in run.arrays.items():
                    assert_array_equal(run.dataset[key], values)
                    self.assertEqual(run.dataset[key].dims, run.dimensions(key))
                    self.assertEqual(run.dataset[key].attrs["units"], run.units[key])
                self.assertIn(str(sample(name)), repr(run))

    def test_a_summary_stands_for_its_folder(self):
        run = load(str(sample("gun") / "summary.json"))
        self.assertEqual((run.folder, run.engine), (sample("gun"), "transport"))

    def test_a_run_can_go_to_another_process(self):
        run = load(sample("md"))
        copy = pickle.loads(pickle.dumps(run))
        self.assert_same_arrays(run, copy)
        assert_array_equal(copy.trajectory[-1].forces, run.configuration.forces)

    def test_only_the_dataset_needs_xarray(self):
        script = (
            "import sys\n"
            "sys.modules.update(dict.fromkeys(['xarray', 'h5netcdf', 'netCDF4', 'matplotlib']))\n"
            "from tercet.results import load\n"
            "loaded = [load(folder) for folder in sys.argv[1:]]\n"
            "print(*(run.engine for run in loaded))\n"
            "loaded[0].dataset"
        )
        line = [sys.executable, "-c", script, *map(sample, ("gun", "md", "scan"))]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        self.assertEqual(done.stdout, "transport md plasma\n", done.stderr)
        self.assertIn("pip install xarray", done.stderr)


class Transport(LoadTest):
    def test_gun(self):
        run, summary = load(sample("gun")), summary_in(sample("gun"))
        arrays = run.arrays
        self.assertIsInstance(run, TransportRun)
        self.assertEqual(run.deposit.mean, summary["deposit"]["mean"])
        self.assertEqual(run.volumes["gap"].error, summary["volumes"]["gap"]["error"])
        lost = 2 * 0.51099895 * arrays["positrons_lost"]
        assert_allclose(arrays["deposit"] + arrays["escaped"] + lost, np.full(60, 200), rtol=1e-6)
        for part in ("volume_deposit", "material_deposit", "depth_deposit"):
            assert_allclose(arrays[part].sum(), float(run.deposit), rtol=1e-6, err_msg=part)
        assert_allclose(arrays["depth"], np.linspace(21, 419, 200))
        with h5py.File(sample("gun") / "transport.h5") as file:
            assert_array_equal(arrays["depth_error"], file["depth/error"])
            assert_array_equal(arrays["angle_edges"], file["exit_angle/edges"])
        self.assert_refused(lambda: run.hits, "no hits", "--hits")

    def test_primaries_and_hits(self):
        run = load(sample("decays"))
        mean_energy = run.summary["primaries"]["mean_energy"]
        assert_allclose(run.arrays["primary_energy"].mean(), mean_energy)
        self.assertNotIn("angle", run.arrays)
        hits = run.hits
        assert_allclose(hits["deposit"].sum() / 2, run.volumes["gap"].mean, rtol=1e-6)
        self.assertEqual({hits.volumes[number] for number in hits["volume"]}, {"gap"})
        self.assertEqual((hits.kind, hits.units["x"]), ("cells", "mm"))
        with h5py.File(sample("decays") / "hits.h5") as file:
            self.assertEqual(set(hits), set(file["hits"]))
        self.assertIsNone(hits.get("track"))

    def test_root_hits_point_to_uproot(self):
        options = ("--events=1", "--hits=steps", "--sensitive=gap", "--hits-format=root")
        run = load(runs.run(*runs.CALORIMETER, *options))
        self.assert_refused(lambda: run.hits, "hits.root", "uproot.open")


class Md(LoadTest):
    def assert_ends_as_summary(self, run):
        final = summary_in(run.folder)["results"]["final"]
        shared = final.keys() & run.arrays.keys()
        self.assertGreaterEqual(len(shared), 11)
        for name in shared:
            assert_allclose(run.arrays[name][-1], final[name], rtol=1e-6, atol=1e-12, err_msg=name)

    def test_statis(self):
        run = load(sample("md"))
        self.assertIsInstance(run, MdRun)
        assert_array_equal(run.arrays["step"], range(0, 41, 5))
        assert_allclose(run.arrays["time"], run.arrays["step"] * 0.01)
        assert_allclose(run.arrays["volume"], EDGE**3, rtol=1e-6)
        assert_array_equal(run.arrays["cell_gamma"], 90)
        self.assertEqual(run.units["enthalpy"], "kJ/mol")
        self.assert_ends_as_summary(run)
        mean = run.summary["results"]["averages"]["temperature"]["mean"]
        self.assertEqual(run.averages["temperature"], mean)

    def test_columns_of_barostats(self):
        stretched = runs.BAROSTAT.format("nst") + "ensemble_semi_isotropic tension\n"
        tense = load(runs.md(stretched + "ensemble_tension 1 dyn/cm\n"))
        for run in (load(sample("npt")), tense):
            self.assert_ends_as_summary(run)
            assert_allclose(np.linalg.det(run.arrays["cell"]), run.arrays["volume"], rtol=1e-5)
            assert_allclose(run.arrays["cell"][-1], run.configuration.cell, atol=1e-4)
        assert_allclose(tense.arrays["height"] * tense.arrays["area"], tense.arrays["volume"], 1e-5)

    def test_distributions_count_the_atoms(self):
        run = load(sample("md"))
        arrays = run.arrays
        self.assertEqual(list(arrays["pair"]), ["Ar Ar", "Ar Argon_36", "Argon_36 Argon_36"])
        shells = 4 / 3 * np.pi * np.diff(np.linspace(0, 6, 61) ** 3)
        within = np.cumsum(arrays["rdf"][1] * shells) * 200 / EDGE**3
        assert_allclose(arrays["neighbours"][1], within, rtol=1e-5)
        assert_allclose(arrays["z_density"].mean(axis=1) * EDGE**3, [300, 200], rtol=1e-5)

    def test_yaml_gives_the_same(self):
        yaml = "io_statis_yaml on\nio_rdf_yaml on\n"
        folder = runs.md(NVE + RDF + runs.Z_DENSITY + yaml, title='a "title": [with], #marks')
        for name in ("STATIS", "RDFDAT"):
            self.assertTrue((folder / name).read_text().startswith("%YAML"))
        self.assert_same_arrays(load(sample("md")), load(folder), rtol=1e-6)

    def test_configuration_has_the_temperature(self):
        run = load(sample("md"))
        last = run.configuration
        self.assertEqual((last.step, last.time), (40, 0.4))
        self.assertEqual(list(last.names), ["Ar"] * 300 + ["Argon_36"] * 200)
        assert_array_equal(last.cell, EDGE * np.eye(3))
        temperature = 39.948 * np.sum(last.velocities**2) / (1497 * 0.8314462618)
        assert_allclose(temperature, run.final["temperature"], rtol=1e-5)
        assert_allclose(last.forces.sum(axis=0), 0, atol=1e-4)

    @needs("ase")
    def test_frames_are_those_that_ase_reads(self):
        from ase.io import read  # noqa: PLC0415

        folder = runs.md(NVE + FRAMES.format("pos-vel"), names=("Ar", "Kr"))
        theirs = read(folder / "HISTORY", ":", format="dlp-history")
        self.assertEqual(len(theirs), 5)
        for frame, atoms in zip(load(folder).trajectory, theirs, strict=True):
            assert_array_equal(frame.positions, atoms.positions)
            self.assertEqual(list(frame.names), atoms.get_chemical_symbols())

    def test_every_level_of_history(self):
        for level, key in enumerate(("pos", "pos-vel", "pos-vel-force", "compressed")):
            with self.subTest(key):
                run = load(runs.md(NVE + FRAMES.format(key)))
                frames, last = run.trajectory, run.configuration
                self.assertEqual([frame.step for frame in frames], [0, 10, 20, 30, 40])
                self.assertEqual([frame.time for frame in frames[1::2]], [0.1, 0.3])
                assert_array_equal(frames[-1].names, last.names)
                assert_allclose(frames[-1].positions, last.positions, atol=0.051 * (level == 3))
                assert_array_equal(frames[-1].velocities, last.velocities if level % 3 else None)
                assert_array_equal(frames[-1].forces, last.forces if level == 2 else None)
                with self.assertRaises(IndexError):
                    frames[5]

    def test_no_steps(self):
        run = load(sample("no steps"))
        assert_array_equal(run.arrays["step"], [0])
        self.assertEqual(run.averages, {})
        self.assertEqual(run.configuration.forces.shape, (500, 3))
        self.assert_refused(lambda: run.trajectory, "no trajectory", "traj_calculate")

    def test_no_boundaries(self):
        folder = runs.argon(NVE + FRAMES.format("pos"))
        title, _, _, _, _, *atoms = (folder / "CONFIG").read_text().splitlines()
        (folder / "CONFIG").write_text("\n".join([title, "0 0", *atoms]))
        runs.tercet("md", folder)
        run = load(folder)
        self.assertEqual((run.configuration.cell, run.trajectory[0].cell), (None, None))
        assert_array_equal(run.trajectory[-1].positions, run.configuration.positions)

    def test_blow_up(self):
        run = load(sample("md blow-up"))
        self.assertEqual(run.status, "blow_up")
        self.assertIn("blow_up", repr(run))
        self.assertLess(run.configuration.step, 40)
        self.assertTrue(np.isfinite(run.configuration.positions).all())
        self.assertEqual((run.arrays["step"][0], run.trajectory[0].step), (0, 0))

    def test_stopped_by_a_signal(self):
        folder = runs.argon()
        line = [runs.TERCET, "md", folder, "--steps=100000000", "--device=cpu", "--threads=1"]
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as job:
            while job.poll() is None and not (folder / "REVCON").exists():
                time.sleep(0.02)
            try:
                self.assert_refused(lambda: load(folder), "no summary.json", "still going")
            finally:
                job.send_signal(signal.SIGTERM)
        run = load(folder)
        self.assertEqual(run.status, "signal")
        self.assertEqual(run.configuration.step, run.final["step"])

    def test_defects(self):
        run = load(sample("defects"))
        table = np.loadtxt(sample("defects") / "defect_counts.txt")
        assert_allclose(run.arrays["defect_time"], table[:, 1])
        assert_array_equal(run.arrays["vacancies"], run.summary["results"]["defects"]["vacancies"])

    def test_renamed_file_in_any_encoding(self):
        usual = load(sample("md"))
        for encoding, end in (("utf-16", "\r\n"), ("utf-8-sig", "\r")):
            control = runs.argon(NVE + "io_file_statis énergie.txt\n") / "CONTROL"
            control.write_text(control.read_text("utf-8"), encoding, newline=end)
            run = load(runs.run("md", control.parent))
            assert_array_equal(run.arrays["temperature"], usual.arrays["temperature"])

    def test_renamed_files(self):
        names = ("statis", "history", "revcon", "rdf")
        renaming = "".join(f"io_file_{name} my {name}.txt # a comment\n" for name in names)
        job = runs.argon(NVE + RDF + runs.Z_DENSITY + FRAMES.format("pos-vel-force") + renaming)
        folder = runs.run("md", job)
        usual = load(sample("md"))

        def check(run):
            self.assert_same_arrays(usual, run)
            assert_array_equal(run.configuration.positions, usual.configuration.positions)
            assert_array_equal(run.trajectory[2].positions, usual.trajectory[2].positions)

        shutil.copy(sample("npt") / "STATIS", folder)
        check(load(folder))
        shutil.rmtree(job)
        with self.assertWarns(TercetWarning):
            self.assert_refused(lambda: load(folder), "STATIS")
        (folder / "STATIS").unlink()
        with self.assertWarnsRegex(TercetWarning, "is taken for the run's"):
            check(load(folder))
        shutil.copy(folder / "my revcon.txt", folder / "other")
        self.assert_refused(lambda: load(folder), "my revcon.txt, other")

    def test_files_in_other_folders_or_discarded(self):
        job = runs.argon()
        (job / "CONTROL").write_text(
            "Old style\ntemperature 120\ntimestep 0.01\nsteps 10\ncutoff 6\nstats 5\n"
            "trajectory 0 5 0\nIO statis tables/s\nio revcon end/r\nio history NONE\nfinish\n"
        )
        runs.tercet("md", job)
        self.assert_refused(lambda: load(job), job / "end")
        run = load(job / "end")
        assert_array_equal(run.arrays["step"], [0, 5, 10])
        self.assertEqual(run.configuration.step, 10)
        self.assert_refused(lambda: run.trajectory, "discard", "HISTORY")


class Plasma(LoadTest):
    @needs("h5netcdf")
    def test_dataset_is_that_of_a_netcdf_reader(self):
        import xarray  # noqa: PLC0415

        for name in ("linear", "zonal", "flux-driven", "electrons", "scan", "plasma blow-up"):
            with self.subTest(name):
                (file,) = sample(name).glob("*.nc")
                theirs = xarray.load_dataset(file, engine="h5netcdf")
                xarray.testing.assert_identical(load(sample(name)).dataset, theirs)

    def test_linear(self):
        run = load(sample("linear"))
        self.assertIsInstance(run, PlasmaRun)
        self.assertEqual(run.growth_rate.mean, run.arrays["growth_rate"].max())
        self.assertEqual(run.frequency.error, run.summary["mode"]["frequency_error"])
        self.assertEqual(run.frequency.units, "v_ti/R0")
        self.assertEqual(run.dimensions("potential"), ("n", "plane_time", "r", "angle"))
        self.assert_refused(lambda: run.chi, "no chi", "growth_rate")

    def test_results_of_other_kinds(self):
        zonal, neoclassical = load(sample("zonal")), load(sample("neoclassical"))
        self.assertEqual(zonal.residual.mean, zonal.summary["mode"]["residual"])
        self.assertEqual(neoclassical.chi.mean, neoclassical.summary["neoclassical"]["chi"]["mean"])
        assert_allclose(load(sample("flux-driven")).results["power_input"].mean, 1, rtol=0.01)
        for name in ("electrons", "flux-driven", "neoclassical"):
            run = load(sample(name))
            for key in run.results.keys() & run.units.keys():
                self.assertEqual(run.results[key].units, run.units[key], key)

    def test_blow_up(self):
        run = load(sample("plasma blow-up"))
        self.assertEqual((run.status, run.results), ("blow_up", {}))
        self.assert_refused(lambda: run.chi, "has not closed", "blow_up")

    def test_scan(self):
        scan = load(sample("scan"))
        self.assertIsInstance(scan, PlasmaScan)
        self.assertEqual(scan.dimensions("growth_rate"), ("profiles_R_over_LT", "n"))
        point = scan.point(profiles_R_over_LT=6)
        self.assertEqual(point.summary["inputs"]["profiles"]["R_over_LT"], 6)
        assert_array_equal(point.arrays["growth_rate"], scan.arrays["growth_rate"][1])
        self.assert_refused(lambda: scan.point(profiles_R_over_LT=7), "no point", "[8, 6]")


class ReusedFolder(LoadTest):
    def test_md_follows_its_files_to_the_backup(self):
        folder = runs.md(NVE + FRAMES.format("pos"))
        first, positions = load(folder), load(folder).configuration.positions
        edit(folder / "CONTROL", "120 K", "90 K")
        for _ in range(2):
            runs.tercet("md", folder)
        self.assertEqual(first.folder, folder / "backup-1")
        assert_array_equal(first.configuration.positions, positions)
        assert_array_equal(first.trajectory[-1].positions, positions)
        self.assert_same_arrays(first, load(folder / "backup-1"))
        self.assertGreater(abs(load(folder).configuration.positions - positions).max(), 0.01)
        shutil.rmtree(folder / "backup-1")
        self.assert_refused(lambda: first.trajectory[0], "HISTORY", "changed or removed")

    def test_restart_leaves_the_earlier_run_its_frames(self):
        folder = runs.md(NVE + FRAMES.format("pos"))
        first = load(folder)
        shutil.copy(folder / "REVCON", folder / "CONFIG")
        shutil.copy(folder / "REVIVE", folder / "REVOLD")
        edit(folder / "CONTROL", "time_run 40 steps", "time_run 60 steps\nrestart continue")
        runs.tercet("md", folder)
        second = load(folder)
        self.assertEqual((len(first.trajectory), first.configuration.step), (5, 40))
        self.assertEqual((len(second.trajectory), second.configuration.step), (7, 60))
        assert_array_equal(first.trajectory[-1].positions, first.configuration.positions)
        assert_array_equal(second.arrays["step"], range(0, 61, 5))

    def test_resumed_run_is_not_taken_for_its_first_part(self):
        folder = runs.md(NVE + FRAMES.format("pos"))
        first, summary = load(folder), (folder / "summary.json").read_bytes()
        runs.tercet("md", folder, "--resume", "--steps=63")
        self.assert_refused(lambda: first.configuration, "REVCON", "changed or removed")
        self.assertEqual(load(folder).configuration.step, 63)
        # A resumed run that is killed leaves the earlier summary.
        (folder / "summary.json").write_bytes(summary)
        killed = load(folder)
        self.assert_same_arrays(first, killed)
        self.assertEqual(len(killed.trajectory), 5)
        self.assert_refused(lambda: killed.configuration, "REVCON", "step 63", "step 40")

    def test_hits_follow_to_the_backup(self):
        folder = copy_of("decays")
        first = load(folder)
        runs.run(*runs.CALORIMETER, "--events=1", "--hits=cells", "--sensitive=gap", out=folder)
        assert_array_equal(first.hits["deposit"], load(sample("decays")).hits["deposit"])

    def test_points_follow_to_the_backup(self):
        folder = copy_of("scan")
        first = load(folder)
        runs.plasma(runs.LINEAR, "domain.n=4", options=["--scan=profiles.R_over_LT=6"], out=folder)
        assert_array_equal(first.point(profiles_R_over_LT=6).arrays["n"], [3, 5])


class BadInput(LoadTest):
    def test_no_run(self):
        folder = runs.new_folder()
        self.assert_refused(lambda: load(folder / "typo"), "typo", "no such folder")
        self.assert_refused(lambda: load(folder), folder, "no summary.json")
        self.assert_refused(lambda: load(sample("md") / "STATIS"), "STATIS", "expected a run's")

    def test_bad_summaries(self):
        folder = copy_of("gun")
        good = summary_in(folder)
        cases = {
            "damaged or cut off": json.dumps(good)[:500],
            "update Tercet": json.dumps(good | {"schema": 2}),
            "expected a summary": "[1]",
            "'fluid'": json.dumps(good | {"engine": "fluid"}),
            "'volumes'": json.dumps({key: good[key] for key in good.keys() - {"volumes"}}),
            "damaged": json.dumps(good | {"volumes": 3}),
        }
        for cause, text in cases.items():
            (folder / "summary.json").write_text(text)
            self.assert_refused(lambda: load(folder), "summary.json", cause)

    def test_newer_arrays(self):
        folder = copy_of("gun")
        with h5py.File(folder / "transport.h5", "r+") as file:
            file.attrs["schema"] = 2
        self.assert_refused(lambda: load(folder), "transport.h5", "update Tercet")

    def test_cut_off_files(self):
        cases = {
            "gun": {"transport.h5": "arrays"},
            "decays": {"hits.h5": "hits"},
            "turbulence": {"plasma.nc": "arrays"},
            "scan": {"scan.nc": "arrays"},
            "md": dict.fromkeys(("STATIS", "RDFDAT", "ZDNDAT"), "arrays")
            | {"REVCON": "configuration", "HISTORY": "trajectory"},
        }
        for name, members in cases.items():
            for file, member in members.items():
                whole = (sample(name) / file).read_bytes()
                at_a_line = whole.rfind(b"\n", 0, len(whole) // 2) + 1
                for size in (0, 40, at_a_line, len(whole) - 3):
                    with self.subTest(file=file, size=size):
                        folder = copy_of(name)
                        os.truncate(folder / file, size)
                        with self.assertRaisesRegex(InputError, f"{file}: it is damaged or cut"):
                            getattr(load(folder), member)

    def test_missing_files(self):
        folder = copy_of("turbulence")
        (folder / "plasma.nc").unlink()
        self.assert_refused(lambda: load(folder), "plasma.nc", "missing")
        folder = copy_of("md")
        (folder / "HISTORY").rename(folder / "HISTORY.of-another-run")
        (folder / "STATIS").unlink()
        with self.assertWarnsRegex(TercetWarning, "STATIS: the file is missing"):
            run = load(folder)
        self.assertIn("rdf", run.arrays)
        self.assert_refused(lambda: run.trajectory, "HISTORY", "missing")

    def test_files_of_another_run(self):
        hotter = runs.argon()
        edit(hotter / "CONTROL", "120 K", "150 K")
        for name, file, other in (
            ("gun", "transport.h5", runs.run(*runs.CALORIMETER, "--seed=2")),
            ("turbulence", "plasma.nc", sample("electrons")),
            ("md", "STATIS", runs.run("md", hotter)),
        ):
            folder = copy_of(name)
            shutil.copy(other / file, folder)
            with self.assertRaisesRegex(InputError, f"{file}: .* different runs"):
                load(folder)


if __name__ == "__main__":
    unittest.main()
