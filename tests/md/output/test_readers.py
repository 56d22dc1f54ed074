"""Other projects' programs read our files. This needs the packages of environment-dev.yml."""

import contextlib
import io
import os
import tempfile
import unittest
import warnings
from pathlib import Path
from unittest import mock

import ase.io
import MDAnalysis
import numpy as np
from ase.io.dlp4 import DLP_F_ASE, DLP_V_ASE
from dlpoly import DLPoly
from dlpoly.output import Output
from dlpoly.rdf import RDF
from dlpoly.statis import Statis
from md_command import DISTRIBUTIONS, DLPOLY_Z, EDGE, FIELD, NAMES, MdTest, config, numbers
from numpy.testing import assert_allclose
from ruamel.yaml import YAML

BOLTZMANN = 0.831451115
MASSES = np.where(np.array(NAMES) == "Ar", 39.948, 83.798)
NPT = {"ensemble": "npt", "ensemble_barostat_coupling": "2 ps", "pressure_hydrostatic": "1 katm"}


def temperature(velocities):
    return MASSES @ np.sum(np.square(velocities), axis=1) / ((3 * 108 - 3) * BOLTZMANN)


class Readers(MdTest):
    def setUp(self):
        super().setUp()
        warnings.simplefilter("ignore")

    def path(self, name):
        return str(self.folder / name)

    def revcon(self):
        """Positions, velocities and forces."""
        lines = self.read("REVCON").splitlines()
        return [np.array([numbers(line) for line in lines[first::4]]) for first in (6, 7, 8)]

    def assert_mdanalysis_has(self, universe, key):
        """The last step."""
        atoms, step = universe.atoms, universe.trajectory[-1]
        positions, velocities, forces = self.revcon()
        last = self.statis()[-1][1]
        self.assertEqual(list(atoms.names), NAMES)
        assert_allclose(step.volume, last[18], rtol=1e-5)
        assert_allclose(atoms.positions, positions, atol=1e-5)
        self.assertEqual((step.has_velocities, step.has_forces), (key >= 1, key >= 2))
        if key >= 1:
            assert_allclose(atoms.velocities, velocities, atol=1e-5)
            assert_allclose(temperature(atoms.velocities), last[1], rtol=1e-5)
        if key >= 2:
            assert_allclose(atoms.forces, forces, rtol=1e-5)

    def assert_ase_has(self, atoms, key):
        positions, _, forces = self.revcon()
        last = self.statis()[-1][1]
        self.assertEqual(atoms.get_chemical_symbols(), NAMES)
        assert_allclose(atoms.get_volume(), last[18], rtol=1e-6)
        assert_allclose(atoms.positions, positions, atol=1e-8)
        # ASE converts these to atomic units, not to its usual ones.
        if key >= 1:
            velocities = atoms.get_velocities() / DLP_V_ASE
            assert_allclose(temperature(velocities), last[1], rtol=1e-5)
        if key >= 2:
            assert_allclose(atoms.get_forces() / DLP_F_ASE, forces, rtol=1e-9)

    def test_history(self):
        for key, name in enumerate(["pos", "pos-vel", "pos-vel-force"]):
            with self.subTest(name):
                self.control(**NPT, traj_key=name)
                self.md()
                universe = MDAnalysis.Universe(
                    self.path("HISTORY"), format="HISTORY", topology_format="HISTORY"
                )
                self.assertEqual(len(universe.trajectory), 5)
                assert_allclose(universe.trajectory[0].dimensions, [EDGE] * 3 + [90] * 3)
                self.assert_mdanalysis_has(universe, key)
                frames = ase.io.read(self.path("HISTORY"), ":", format="dlp-history")
                self.assertEqual(len(frames), 5)
                self.assert_ase_has(frames[-1], key)

    def test_compressed_history(self):
        """Neither MDAnalysis nor ASE knows this layout, so it is read by its columns."""
        self.control(traj_key="compressed")
        self.md()
        rows = self.read("HISTORY").splitlines()[-108:]
        positions = np.genfromtxt(rows, delimiter=[6, 7, 7, 7, 7], usecols=(1, 2, 3))
        assert_allclose(positions, self.revcon()[0], atol=0.05)

    def test_revcon(self):
        self.control(**NPT)
        self.md()
        universe = MDAnalysis.Universe(
            self.path("REVCON"), format="CONFIG", topology_format="CONFIG"
        )
        self.assert_mdanalysis_has(universe, 2)
        self.assert_ase_has(ase.io.read(self.path("REVCON"), format="dlp4"), 2)

    def test_statis_and_rdfdat_in_both_layouts(self):
        title = 'Argon\'s "twin": #1, [é] \\'
        self.write("CONFIG", config(title).replace("Kr", "No"))
        self.write("FIELD", FIELD.replace("Kr ", "No "))
        self.control(**NPT, **DISTRIBUTIONS)
        self.md("--out=plain")
        self.control(**NPT, **DISTRIBUTIONS, io_statis_yaml="on", io_rdf_yaml="on")
        self.md()

        plain, yaml = Statis(self.path("plain/STATIS")), Statis(self.path("STATIS"))
        self.assertEqual((plain.data.shape, yaml.data.shape), ((5, 52), (5, 51)))
        assert_allclose(yaml.data, np.delete(plain.data, 2, axis=1), rtol=1e-6)
        final = self.summary()["results"]["final"]
        last = dict(zip(yaml.labels, yaml.data[-1]))
        labels = ["step", "System Temperature", "Pressure", "cell B2"]
        wanted = [40, final["temperature"], final["pressure"], final["volume"] ** (1 / 3)]
        assert_allclose([last[label] for label in labels], wanted, rtol=1e-6)

        plain, yaml = RDF(self.path("plain/RDFDAT")), RDF(self.path("RDFDAT"))
        self.assertEqual(
            [plain.labels, yaml.labels], [[["Ar", "Ar"], ["Ar", "No"], ["No", "No"]]] * 2
        )
        assert_allclose(yaml.x, 0.125 + 0.25 * np.arange(30))
        assert_allclose(yaml.data, plain.data, rtol=1e-6)
        self.assertGreater(plain.data[0, :, 0].max(), 2)
        for name in ("STATIS", "RDFDAT"):
            self.assertEqual(YAML().load(self.read(name))["title"], title)
        self.assertEqual(self.summary()["inputs"]["titles"]["config"], title)

    def test_names_and_titles_in_latin_1_stay_text(self):
        title = 'Mélange à 3 Å: "x", {y}] #\\'
        self.control(**DISTRIBUTIONS, io_statis_yaml="on", io_rdf_yaml="on")
        for name, text in (("CONFIG", config(title + "\x1b")), ("FIELD", FIELD)):
            renamed = text.replace("Krypton", "Néon").replace("Kr", 'é":')
            (self.folder / name).write_text(renamed, encoding="latin-1")
        self.md()

        inputs = self.summary()["inputs"]
        self.assertEqual(inputs["titles"]["config"], title)
        self.assertEqual(inputs["system"]["types"][1]["name"], 'é":')
        self.assertEqual(inputs["system"]["molecules"][1]["name"], "Néon")
        statis, rdf = (YAML().load(self.read(name)) for name in ("STATIS", "RDFDAT"))
        self.assertEqual((statis["title"], rdf["title"]), (title, title))
        self.assertEqual(rdf["rdfs"][1]["name"], ["Ar", 'é":'])
        self.assertIn("Néon", self.read("OUTPUT"))

    def test_output(self):
        self.control(**NPT, title="run Average Pressure", time_equilibration="10 steps")
        self.md()
        output = Output(self.path("OUTPUT"))
        self.assertEqual((output.steps, output.time), (40, 0.4))
        self.assertEqual((output.average_steps, output.average_time), (30, 0.3))
        records = np.array([values for _, values in self.statis()[2:]])
        mean, rms = records.mean(axis=0), records.std(axis=0)
        # dlpoly-py files each average under the label before its own, so these go by position.
        table = np.array(list(output.average.values()))
        assert_allclose(table[:, 0], mean[:27], rtol=1e-4, atol=1e-6)
        assert_allclose(table[:, 1], rms[:27], rtol=1e-3, atol=1e-3)
        assert_allclose(output.pressure, mean[26], rtol=1e-4)
        assert_allclose(output.pressure_tensor.ravel(), mean[28:37], rtol=1e-4, atol=1e-6)
        assert_allclose(output.average_cell.ravel(), mean[39:48], rtol=1e-6)
        slope = np.polyfit([0.2, 0.3, 0.4], records[:, 38], 1)[0]
        assert_allclose(output.diffusion["Kr"], [10 * slope / 6, records[-1, 38] ** 0.5], rtol=1e-4)
        assert_allclose(output.run_tps, self.summary()["rate"]["ms_per_step"] / 1000, rtol=1e-4)

    def test_dlpoly_py_runs_dlpoly_z(self):
        self.md("--out=expected")
        # dlpoly-py splits its command at blanks, which our usual folder's name has.
        with (
            tempfile.TemporaryDirectory() as scratch,
            mock.patch.dict(os.environ, CUDA_VISIBLE_DEVICES="", OMP_NUM_THREADS="1"),
        ):
            self.addCleanup(os.chdir, Path.cwd())
            os.chdir(scratch)
            for name in ("CONTROL", "FIELD", "CONFIG"):
                Path(name).write_text(self.read(name))
            program = Path(scratch, "DLPOLY.Z")
            program.symlink_to(DLPOLY_Z)
            with contextlib.redirect_stdout(io.StringIO()) as remarks:
                job = DLPoly(
                    control="CONTROL", config="CONFIG", field="FIELD", workdir="work", exe=program
                )
                job.run()
            self.assertNotIn("may not work", remarks.getvalue())
            job.load_statis()
            self.assertEqual(Output("OUTPUT").steps, 40)
        wanted = [values for _, values in self.statis("expected/STATIS")]
        assert_allclose(job.statis.data[:, 3:], wanted, rtol=1e-5, atol=1e-6)


if __name__ == "__main__":
    unittest.main()
