"""plasma.nc as xarray reads it."""

import json
import signal
import subprocess
import unittest

import numpy as np
import xarray
from plasma_command import LINEAR, TURBULENCE, ZONAL, PlasmaTest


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
