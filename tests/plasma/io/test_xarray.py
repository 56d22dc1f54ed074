"""plasma.nc as xarray reads it."""

import json
import signal
import subprocess
import sys
import unittest

import numpy as np
import xarray
from command import ROOT
from plasma_command import LINEAR, NEOCLASSICAL, TURBULENCE, ZONAL, PlasmaTest


class Dataset(PlasmaTest):
    def dataset(self):
        file = self.folder / "tercet-out/plasma.nc"
        data = xarray.load_dataset(file, engine="h5netcdf")
        xarray.testing.assert_identical(data, xarray.load_dataset(file, engine="netcdf4"))
        for name, variable in data.variables.items():
            self.assertLessEqual({"units", "long_name"}, set(variable.attrs), name)
        self.assertEqual(data.time.dtype, np.float64)
        self.assertEqual(data.attrs["status"], self.summary()["status"])
        self.assertEqual(json.loads(data.attrs["inputs"]), self.summary()["inputs"])
        return data

    def test_turbulence(self):
        summary = self.summary_of(self.line(TURBULENCE))
        data = self.dataset()
        np.testing.assert_array_equal(data.time, np.linspace(0, 4, 17))
        np.testing.assert_array_equal(data.plane_time, [1, 2, 3, 4])
        np.testing.assert_allclose(data.k_theta_rho, data.n * 1.41 / 20)
        self.assertEqual(data.chi.dims, ("time", "r"))
        self.assertEqual(data.mode_power.dims, ("time", "n"))
        potential = data.potential
        radius = np.hypot(potential.R - 1, potential.Z) / 0.36
        np.testing.assert_allclose(radius, data.r.broadcast_like(radius))
        profile = np.exp(-6.96 * 0.3 * 0.36 * np.tanh((data.r - 0.5) / 0.3))
        np.testing.assert_allclose(data.temperature.isel(time=0), profile, rtol=0.1)
        chi = data.mean_chi.sel(time=slice(2, 4)).integrate("time") / 2
        np.testing.assert_allclose(chi, summary["transport"]["chi"]["mean"])
        self.assertEqual(data.energy_gain_buffers[-1], summary["budget"]["energy_gain"]["buffers"])

    def test_si_factors_give_the_units_that_the_case_states(self):
        units = ("units.B0_T=2", "units.T_keV=2", "units.n_per_m3=4e19", "heating.power_MW=0.3")
        summary = self.summary_of(self.line(TURBULENCE, *units))
        data = self.dataset()
        self.assertAlmostEqual(summary["si"]["power_balance"]["input"]["mean"], 3e5, delta=30)
        heat = data.energy_gain_heating * data.energy_gain_heating.si_factor
        np.testing.assert_allclose(heat, 3e5 * data.time_s, rtol=1e-4)
        # A deuteron's gyroradius at 2 keV in 2 T is 3.2303 mm.
        np.testing.assert_allclose(data.r_m, data.r * 40 * 3.2303e-3, rtol=1e-4)
        flux = (data.heat_flux + data.neoclassical_heat_flux) * data.heat_flux.si_factor
        watts = flux * 4 * np.pi**2 * data.attrs["R0"] * data.r_m
        np.testing.assert_allclose(data.surface_power * data.surface_power.si_factor, watts, 1e-4)
        for name, variable in data.variables.items():
            is_converted = variable.attrs["units"] not in ("1", "rad", "s", "m")
            self.assertEqual("si_units" in variable.attrs, is_converted, name)

    def test_neoclassical_run_has_its_coefficients_by_radius(self):
        found = self.summary_of(self.line(NEOCLASSICAL, "output.r=[0.4,0.6]"))["neoclassical"]
        data = self.dataset().sel(time=slice(2, 4), r=slice(0.4, 0.6))
        for name in ("K2", "flow_coefficient", "particle_flux", "radial_field"):
            mean = data[name].weighted(data.area).mean("r").integrate("time") / 2
            np.testing.assert_allclose(mean, found[name]["mean"], err_msg=name)
        self.assertNotIn("electron_density", data)

    def test_kinetic_electrons_have_their_own_variables(self):
        hybrid = ("electrons.model=hybrid", "electrons.mass_ratio=4", "profiles.Te_over_Ti=2")
        found = self.summary_of(self.line(TURBULENCE, *hybrid))["transport"]
        data = self.dataset()
        np.testing.assert_allclose(data.electron_temperature[0], 2 * data.temperature[0], 1e-6)
        for name in ("electron_heat_flux", "particle_flux"):
            mean = data[f"mean_{name}"].sel(time=slice(2, 4)).integrate("time") / 2
            np.testing.assert_allclose(mean, found[name]["mean"], err_msg=name)

    def test_script_draws_a_flux_driven_run_and_a_scan(self):
        script = [sys.executable, ROOT / "examples/plasma/plot.py", "tercet-out"]
        for name, options in (("run.png", []), ("scan.png", ["--scan=heating.power=1,2"])):
            self.summary_of(self.line(TURBULENCE, "heating.power=1", options=options))
            done = self.run_line([*script, name], env={"MPLCONFIGDIR": str(self.folder)})
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertGreater((self.folder / name).stat().st_size, 10_000)

    def test_linear_modes(self):
        modes = self.summary_of(self.line(LINEAR))["modes"]
        data = self.dataset()
        self.assertEqual({variable.dims[0] for variable in data.data_vars.values()}, {"n"})
        for mode in modes:
            one = data.sel(n=mode["n"])
            for rate in ("growth_rate", "frequency"):
                self.assertEqual(one[rate], mode[rate])
                in_window = one[f"interval_{rate}"].sel(time=slice(2.1, 4))
                np.testing.assert_allclose(in_window.mean(), mode[rate])

    def test_zonal_fit_follows_the_trace(self):
        mode = self.summary_of(self.line(ZONAL))["mode"]
        data = self.dataset()
        self.assertEqual(data.frequency.sel(n=0), mode["frequency"])
        reach = np.pi / 0.05 / 2000
        field = data.radial_field.sel(r=slice(0.5 - reach, 0.5 + reach))
        amplitude = xarray.cov(field, field[0], dim="r")
        trace = (amplitude / amplitude[0]).sel(time=slice(3, 12))
        wave = np.exp((mode["growth_rate"] + 1j * mode["frequency"]) * trace.time.values)
        basis = np.column_stack([np.ones(wave.size), wave.real, wave.imag])
        self.assertAlmostEqual(np.linalg.lstsq(basis, trace.values)[0][0], mode["residual"])

    def test_modes_not_reached_are_nan(self):
        line = self.line(LINEAR, "time.end=50000")
        with subprocess.Popen(line, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            next(text for text in run.stderr if "intervals" in text)
            run.send_signal(signal.SIGTERM)
            run.stderr.read()
        data = self.dataset()
        self.assertTrue(data.temperature.sel(n=2).notnull().all())
        self.assertTrue(data.temperature.sel(n=4).isnull().all())
        self.assertEqual(data.growth_rate.notnull().values.tolist(), [True, False])


if __name__ == "__main__":
    unittest.main()
