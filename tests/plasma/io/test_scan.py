"""--scan: its dataset, and what it keeps when it is stopped, changed or refused."""

import signal
import unittest

import numpy as np
import xarray
from launch import errors_in, mpirun, started, wait_until
from plasma_command import LINEAR, TURBULENCE, ZONAL
from plasma_results import ComparingTest, contents_of, results_in, until

GRADIENTS = "--scan=profiles.R_over_LT=5,7"
BRIEF = until(1)


class ScanTest(ComparingTest):
    def scan(self, status, *options, case=TURBULENCE, settings=BRIEF, out="out"):
        return self.ends(status, self.line_to(out, case, *settings, options=options))

    def dataset(self, out="out"):
        file = self.folder / out / "scan.nc"
        data = xarray.load_dataset(file, engine="h5netcdf")
        xarray.testing.assert_identical(data, xarray.load_dataset(file, engine="netcdf4"))
        return data

    def points(self):
        return results_in(self.folder / "out")["points"]


class Results(ScanTest):
    def test_grid_of_points_has_what_each_gives_alone(self):
        forms = "--scan=field.polarisation=pade,'exact'"
        done = self.scan(0, GRADIENTS, forms, "--scan=output.r=[0.4,0.6], [0.45,0.55]")
        data = self.dataset()
        self.assertEqual(data.chi.dims, ("profiles_R_over_LT", "field_polarisation", "output_r"))
        point = ("profiles.R_over_LT=7", "field.polarisation=exact", "output.r=[0.4,0.6]")
        self.scan(0, settings=(*BRIEF, *point), out="alone")
        alone = results_in(self.folder / "alone")
        found = data.sel(profiles_R_over_LT=7, field_polarisation="exact", output_r="[0.4,0.6]")
        chi = alone["transport"]["chi"]
        self.assertEqual((found.chi, found.chi_error), (chi["mean"], chi["error"]))
        self.assertEqual(results_in(self.folder / "out" / found.folder.item()), alone)
        self.assertEqual(self.points()[6]["results"]["chi"]["mean"], chi["mean"])
        self.assertIn(f"{chi['mean']:.4g} +- {chi['error']:.2g}", done.stdout)
        self.assertEqual(len(np.unique(data.chi)), 8)
        self.assertEqual(list(self.folder.glob("out/**/checkpoint.h5")), [])

    def test_modes_are_a_dimension_and_each_has_its_own_flag(self):
        lists = "--scan=domain.n=[2,4],3"
        self.scan(0, lists, case=LINEAR, settings=("time.end=16", "time.window=[15,16]"))
        data = self.dataset()
        self.assertEqual(data.growth_rate.notnull().values.tolist(), [[1, 0, 1], [0, 1, 0]])
        for row in self.points():
            modes = results_in(self.folder / "out" / row["folder"])["modes"]
            (mode,) = (mode for mode in modes if mode["n"] == row["n"])
            found = data.sel(n=row["n"], domain_n="3" if row["n"] == 3 else "[2,4]")
            self.assertEqual(found.frequency_error, mode["frequency_error"])
            self.assertEqual(found.reason, "".join(mode["doubts"]))
            self.assertEqual(found.converged, not mode["doubts"])

    def test_flag_follows_the_doubts_and_a_blow_up_stops_no_other_point(self):
        done = self.scan(
            1, "--scan=time.cfl=60,2", "--scan=start.k_r=0.05", case=ZONAL, settings=()
        )
        self.assertEqual(errors_in(done.stderr), ["error: 1 of the 2 points blew up"])
        data = self.dataset().isel(start_k_r=0)
        self.assertEqual(data.converged.values.tolist(), [0, 1])
        self.assertRegex(data.reason[0].item(), "blew up: .*time.cfl")
        self.assertAlmostEqual(data.frequency[1], 2.74, delta=0.15)
        self.assertTrue(0 < data.residual_error[1] < 0.05)
        self.scan(0, GRADIENTS, case=LINEAR)
        self.assertIn("has not settled", self.points()[0]["reason"])
        self.assertFalse(self.points()[0]["converged"])

    def test_each_point_is_in_its_own_si_units(self):
        units = ("units.B0_T=2", "units.n_per_m3=4e19")
        self.scan(0, "--scan=units.T_keV=1,4", settings=(*BRIEF, *units))
        data = self.dataset()
        # At a fixed rho* and field, rho_i^2 v_ti/a is rho* T/(e B).
        np.testing.assert_allclose(data.chi_si, data.chi * [1000 / 80, 4000 / 80])
        self.assertEqual(data.chi_si.units, "m^2/s")

    def test_names_of_files_stay_text(self):
        (self.folder / "data").mkdir()
        names = ["data/../a, $1$.csv", "data/../a; $1$.csv", f"data/{'é' * 100}.csv"]
        for number, name in enumerate(names):
            rows = (
                f"{x / 20},{4e19 - x * 5e17},{3000 - x * 40 * (number + 1)}\n" for x in range(21)
            )
            (self.folder / name).write_text("r/a,ne [m^-3],Ti [eV]\n" + "".join(rows))
        case = TURBULENCE.replace("profiles = {R_over_LT = 6.96, R_over_Ln = 2.23}", "")
        files = "--scan=profiles.file=" + ",".join(f"'{name}'" for name in names)
        self.scan(0, files, "--keep-checkpoints", case=case)
        data = self.dataset()
        self.assertEqual(list(data.profiles_file), names)
        self.assertTrue((data.R_over_LT.diff("profiles_file") > 0.5).all())
        folders = {self.folder / "out" / folder for folder in data.folder.values}
        self.assertEqual(set(self.folder.glob("out/scan-points/*")), folders)
        self.assertEqual(len(folders), 3)
        (self.folder / names[0]).unlink()
        self.scan(0, f"--start-from=out/{data.folder[0].item()}", out="next")

    def test_ranks_give_what_one_does(self):
        self.scan(0, GRADIENTS, out="alone")
        line = [*mpirun(2), *self.line_to("out", TURBULENCE, *BRIEF, options=[GRADIENTS])]
        self.assertIn(
            "point 1 of 2", errors_in(self.ends(1, [*line, "--time-limit=1ms"]).stderr)[0]
        )
        self.assertEqual(self.ends(0, [*line, "--resume"]).stdout.count("converged"), 1)
        np.testing.assert_allclose(self.dataset().chi, self.dataset("alone").chi, rtol=1e-9)
        refused = self.ends(2, [*line, "--resume", "--set=grid.v=10"])
        self.assertEqual(len(errors_in(refused.stderr)), 1)


class Resuming(ScanTest):
    def test_stopped_scan_keeps_its_points_and_continues_the_one_under_way(self):
        options, times = ["--scan=time.end=1,12,2"], ("time.window=[0,1]",)
        self.scan(0, *options, settings=times, out="straight")
        for stop in (signal.SIGINT, signal.SIGKILL):
            out = self.folder / stop.name
            line = self.line_to(out, TURBULENCE, *times, options=options)
            with started([*line, "--checkpoint-every=20ms"], self.folder) as run:
                self.assertTrue(
                    wait_until((out / "scan-points/time.end=12/checkpoint.h5").exists, run)
                )
                run.send_signal(stop)
                run.communicate()
            self.assertEqual(self.dataset(out).reason[2], "not yet run")
            first = contents_of(out / "scan-points/time.end=1")
            self.assertRegex(self.ends(0, [*line, "--resume"]).stderr, "resuming at t = ")
            self.assertEqual(contents_of(out / "scan-points/time.end=1"), first)
            xarray.testing.assert_identical(self.dataset(out), self.dataset("straight"))
            self.assertEqual([*out.rglob("backup*"), *out.rglob("*.h5")], [])

    def test_only_new_values_run(self):
        self.scan(0, GRADIENTS)
        before = contents_of(self.folder / "out/scan-points")
        done = self.scan(0, "--scan=profiles.R_over_LT=5.0,6,7", "--resume", "--precision=mixed")
        self.assertEqual(done.stderr.count("scan: point"), 1)
        self.assertLess(before.items(), contents_of(self.folder / "out/scan-points").items())
        self.assertTrue((self.dataset().R_over_LT.diff("profiles_R_over_LT") > 0.5).all())
        new = results_in(self.folder / "out" / self.points()[1]["folder"])
        self.assertEqual(new["precision"], "mixed")
        self.assertEqual([row["precision"] for row in self.points()], ["double", "mixed", "double"])
        warnings = results_in(self.folder / "out")["warnings"]
        self.assertIn("2 of the 3 points did not run in mixed precision", warnings)

    def test_points_run_longer_from_their_checkpoints_or_else_from_the_start(self):
        self.scan(0, GRADIENTS, settings=until(2), out="straight")
        for out, keep, resumed in (("kept", ["--keep-checkpoints"], 2), ("dropped", [], 0)):
            self.scan(0, GRADIENTS, *keep, out=out)
            done = self.scan(0, GRADIENTS, "--resume", settings=until(2), out=out)
            self.assertEqual(done.stderr.count("resuming at t = 1"), resumed)
            self.assertEqual(len(list((self.folder / out).rglob("*.h5"))), resumed)
            self.assertEqual(len(list((self.folder / out).rglob("backup-1"))), 2 - resumed)
            xarray.testing.assert_identical(self.dataset(out), self.dataset("straight"))

    def test_earlier_results_move_to_a_backup_whole(self):
        out = self.folder / "out"
        self.scan(0)
        for number, options in enumerate(([GRADIENTS], [GRADIENTS], []), 1):
            earlier = {p: c for p, c in contents_of(out).items() if "backup" not in str(p)}
            self.scan(0, *options)
            moved = {out / f"backup-{number}" / p.relative_to(out): c for p, c in earlier.items()}
            self.assertEqual(contents_of(out / f"backup-{number}"), moved)

    def test_points_start_from_one_state(self):
        self.scan(0, out="first")
        self.scan(0, settings=until(2), out="other")
        self.scan(0, "--start-from=first", settings=(*BRIEF, "profiles.R_over_LT=7"), out="alone")
        self.scan(1, GRADIENTS, "--start-from=first", "--time-limit=1ms")
        self.assertIn(
            "another state", self.scan(2, GRADIENTS, "--resume", "--start-from=other").stderr
        )
        self.scan(0, GRADIENTS, "--resume")
        found = results_in(self.folder / "out" / self.points()[1]["folder"])
        self.assertEqual(found, results_in(self.folder / "alone"))


class Refusals(ScanTest):
    def test_bad_input_runs_nothing_and_changes_nothing(self):
        self.scan(0, GRADIENTS)
        before = contents_of(self.folder / "out")
        many = ",".join(map(str, range(40)))
        for reason, *options in (
            ("at grid.v=7: --set: grid.v: found 7", "--scan=grid.v=8,7"),
            ("the nearest is grid.theta", "--scan=grid.thet=8"),
            ("unknown key", "--scan=../../x=1"),
            ("expected table.key=value,value", "--scan=grid.v=8,,10"),
            ("expected table.key=value,value", "--scan=grid.v"),
            ("grid.v=8.0 twice", "--scan=grid.v=8,8.0"),
            ("found twice", GRADIENTS, GRADIENTS),
            ("1600 points", f"--scan=start.seed={many}", f"--scan=profiles.R_over_Ln={many}"),
            ("memory", "--scan=grid.alpha=8,2048", "--set=grid.r=1024", "--set=grid.v=1024"),
            ("does not exist", GRADIENTS, "--start-from=nowhere"),
            ("holds a scan", GRADIENTS, "--start-from=out"),
            ("needs --scan", "--keep-checkpoints"),
            ("grid.v was 8 and is now 10", GRADIENTS, "--resume", "--set=grid.v=10"),
            ("grid.v was 8", "--scan=profiles.R_over_LT=9", "--resume", "--set=grid.v=10"),
            ("is now over grid.v", "--scan=grid.v=8", "--resume"),
            ("start from the seed", GRADIENTS, "--resume", "--start-from=out"),
        ):
            with self.subTest(reason):
                self.assertIn(reason, self.scan(2, *options).stderr)
                self.assertEqual(contents_of(self.folder / "out"), before)

    def test_dry_run_describes_each_point_and_writes_nothing(self):
        done = self.scan(0, "--scan=grid.v=8,12", "--dry-run")
        self.assertRegex(done.stdout, "(?s)grid.v=8.*16384 cells.*grid.v=12.*24576 cells")
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
