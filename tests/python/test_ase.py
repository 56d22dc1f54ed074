"""The calculator, against ASE's own potentials, exact results and `tercet md`."""

import unittest
from pathlib import Path

import numpy as np
from ase import Atoms, units
from ase.build import bulk, fcc111
from ase.calculators.fd import calculate_numerical_forces, calculate_numerical_stress
from ase.calculators.lj import LennardJones
from ase.filters import FrechetCellFilter
from ase.md.verlet import VelocityVerlet
from ase.optimize import BFGS
from in_process import InProcessTest

import tercet
from tercet.ase import Tercet, read_atoms

EPSILON, SIGMA = 0.0104, 3.4
ARGON = f"Ar 39.948 0\nfinish\nvdw 1\nAr Ar lj {EPSILON} {SIGMA}"
IONS = "Na 22.99 1\nfinish\nChloride\nnummols 1\natoms 1\nCl 35.45 -1\nfinish"
KJ = units.kJ / units.mol


def calculator(sites=ARGON, control="cutoff 8.5", **options):
    molecules = sites.count("finish")
    field = f"test\nunits eV\nmolecules {molecules}\nFirst\nnummols 1\natoms 1\n{sites}\nclose\n"
    Path("FIELD").write_text(field)
    Path("CONTROL").write_text(f"test\n{control}\nfinish\n")
    return Tercet(**options)


def rattled(atoms, size=0.1):
    atoms.rattle(size, seed=1)
    return atoms


def by_ase(atoms, cutoff):
    """Its energy is shifted to zero at the cutoff."""
    copy = atoms.copy()
    copy.calc = LennardJones(epsilon=EPSILON, sigma=SIGMA, rc=cutoff)
    return copy


class Calculator(InProcessTest):
    def test_forces_are_ases_in_any_cell(self):
        left_handed = bulk("Ar", a=5.3).repeat((5, 1, 2))
        left_handed.set_cell(left_handed.cell[[1, 0, 2]])
        far_cluster = Atoms("Ar32", bulk("Ar", a=5.3, cubic=True).repeat(2).positions + 1e3)
        turned_slab = fcc111("Ar", (2, 3, 3), a=5.3)
        turned_slab.rotate(40, "x", rotate_cell=True)
        cells = (bulk("Ar", a=5.3).repeat(2), left_handed, far_cluster, turned_slab)
        calc = calculator()
        for index, atoms in enumerate((*cells, fcc111("Ar", (3, 3, 4), a=5.3, vacuum=3))):
            atoms.calc = calc
            for size in (0.01, 0.1, 0.2):
                with self.subTest(cell=index, size=size):
                    wanted = by_ase(rattled(atoms, size), 8.5).get_forces()
                    np.testing.assert_allclose(atoms.get_forces(), wanted, atol=1e-9, rtol=1e-7)

    def test_a_dimer_has_the_formulas_energy_wherever_it_jumps(self):
        atoms = Atoms("Ar2", calculator=calculator(control="cutoff 10"))
        for r in (3.5, 33.5, 3.5, 63.5, 4, 9.9, 10.1):
            atoms.positions[1, 0] = r
            wanted = 4 * EPSILON * ((SIGMA / r) ** 12 - (SIGMA / r) ** 6) * (r < 10)
            self.assertAlmostEqual(atoms.get_potential_energy(), wanted, 12, r)

    def test_rock_salt_has_madelungs_energy(self):
        atoms = bulk("NaCl", "rocksalt", a=5.64)
        atoms.calc = calculator(IONS, "cutoff 9\newald precision 1e-9")
        wanted = -1.7475645946 * units.Hartree * units.Bohr / 2.82
        self.assertAlmostEqual(atoms.get_potential_energy() / wanted, 1, 5)
        self.assertAlmostEqual(-atoms.get_stress()[0] * 3 * atoms.get_volume() / wanted, 1, 5)

    def test_forces_and_stress_are_derivatives_of_the_energy(self):
        atoms = rattled(bulk("NaCl", "rocksalt", a=5.64).repeat((2, 1, 1))[[1, 0, 3, 2]])
        pairs = f"{IONS}\nvdw 1\nNa Cl buck 1500 0.32 7"
        atoms.calc = calculator(pairs, "cutoff 9\newald precision 1e-9\nvdw shift")
        forces, stress = atoms.get_forces(), atoms.get_stress()
        slopes = calculate_numerical_forces(atoms, 1e-4)
        # A mesh does not keep momentum, so the engine takes off its mean force.
        np.testing.assert_allclose(forces, slopes - slopes.mean(axis=0), atol=2e-6)
        np.testing.assert_allclose(stress, calculate_numerical_stress(atoms, 1e-5), atol=2e-7)

    def test_a_relaxation_finds_the_icosahedron(self):
        from ase.cluster import Icosahedron  # noqa: PLC0415

        atoms = rattled(Icosahedron("Ar", 2, latticeconstant=5.5), 0.2)
        atoms.calc = calculator(control="cutoff 20")
        self.assertTrue(BFGS(atoms, logfile=None).run(fmax=1e-6, steps=500))
        # The least energy of 13 Lennard-Jones atoms.
        self.assertAlmostEqual(atoms.get_potential_energy() / EPSILON, -44.326801, 5)

    def test_a_cell_relaxes_to_the_lattice_sums_minimum(self):
        atoms = bulk("Ar", a=5.7)
        atoms.set_cell(atoms.cell @ [[1, 0.03, 0], [0, 0.97, 0], [0, 0, 1.02]], scale_atoms=True)
        atoms.calc = calculator(control="cutoff 30")
        self.assertTrue(BFGS(FrechetCellFilter(atoms), logfile=None).run(fmax=1e-5, steps=200))
        sum_6, sum_12 = 14.45392, 12.13188
        nearest = SIGMA * (2 * sum_12 / sum_6) ** (1 / 6)
        np.testing.assert_allclose(atoms.cell.lengths(), nearest, rtol=2e-4)
        wanted = -EPSILON * sum_6**2 / (2 * sum_12)
        self.assertAlmostEqual(atoms.get_potential_energy() / wanted, 1, 3)

    def test_dynamics_follows_tercet_md_and_keeps_its_energy(self):
        folder = tercet.example("argon")
        tercet.md(folder, steps=100, out="warm", precision="double")
        Path("warm/REVCON").replace(folder / "CONFIG")
        control = "nve\ntemp 120\nrestart noscale\ntimestep 0.005\ncutoff 8.5\nvdw shift\nfinish\n"
        (folder / "CONTROL").write_text(control)
        wanted = tercet.md(folder, steps=200, precision="double").configuration

        atoms = read_atoms(folder)
        atoms.calc = Tercet(folder)
        start, energy = atoms.get_positions(), atoms.get_total_energy()
        VelocityVerlet(atoms, 5 * units.fs).run(200)
        self.assertGreater(np.linalg.norm(atoms.positions - start, axis=1).mean(), 0.3)
        self.assertLess(abs(atoms.get_total_energy() - energy), 1e-3 * atoms.get_kinetic_energy())
        apart = atoms.get_scaled_positions() - 0.5 - wanted.positions @ np.linalg.inv(wanted.cell)
        self.assertLess(abs((apart - apart.round()) @ wanted.cell).max(), 1e-4)

    def test_molecules_have_the_energy_and_forces_of_tercet_md(self):
        for name, formula in (("water", "H2000O1000"), ("molten-salt", "Cl500Na500")):
            folder = tercet.example(name)
            run = tercet.md(folder, steps=0, precision="double")
            atoms = read_atoms(folder)
            atoms.calc = Tercet(folder)
            self.assertEqual(atoms.get_chemical_formula(), formula)
            unit = {"kJ/mol": KJ, "eV": 1}[run.summary["units"]["energy"]]
            wanted = run.final["potential_energy"] * unit
            self.assertAlmostEqual(atoms.get_potential_energy() / wanted, 1, 5)
            forces = atoms.get_forces(apply_constraint=False)
            np.testing.assert_allclose(forces, run.configuration.forces * KJ / 100, atol=2e-5)

    def test_constraints_and_rigid_bodies_become_ases(self):
        folder = tercet.example("water")
        atoms = read_atoms(folder)
        energy = Tercet(folder).get_potential_energy(atoms)
        field = (folder / "FIELD").read_text()
        constraints = field[field.index("constraints") : field.index("finish")]
        (folder / "FIELD").write_text(field.replace(constraints, "rigid 1\n3 1 2 3\n"))
        rigid = read_atoms(folder)
        self.assertAlmostEqual(Tercet(folder).get_potential_energy(rigid), energy, 8)
        for (held,) in (atoms.constraints, rigid.constraints):
            self.assertEqual(held.pairs[3:6].tolist(), [[3, 4], [3, 5], [4, 5]])
            np.testing.assert_allclose(held.bondlengths[3:6], [1, 1, 1.632981], atol=1e-3)

    def test_two_kinds_of_one_element_need_their_names(self):
        second = "\nfinish\nSecond\nnummols 1\natoms 1\nAr2 39.948 0\nfinish\nvdw 1\nAr1 Ar2 lj 1 3"
        atoms = Atoms("Ar2", [(0, 0, 0), (0, 0, 3 * 2 ** (1 / 6))])
        atoms.calc = calculator("Ar1 39.948 0" + second)
        with self.assertRaisesRegex(tercet.InputError, "Ar1 or Ar2.*site_names"):
            atoms.get_potential_energy()
        atoms.new_array("site_names", np.array(["Ar2", "Ar1"]))
        self.assertAlmostEqual(atoms.get_potential_energy(), -1)
        atoms.arrays["site_names"][0] = "Ar1"
        self.assertEqual(atoms.get_potential_energy(), 0)

    def test_what_cannot_be_evaluated_is_refused_and_the_next_call_works(self):
        calc = calculator()
        crystal = rattled(bulk("Ar", a=5.3).repeat(6))
        energy = calc.get_potential_energy(crystal)
        overlapping, lost = crystal.copy(), crystal.copy()
        overlapping.positions[1], lost.positions[1] = crystal.positions[0], np.nan
        for atoms, words in (
            (overlapping, "atom"),
            (lost, "not finite"),
            (Atoms("Ne"), "found Ne, expected atoms of FIELD: Ar"),
            (Atoms("Ar", pbc=True), "flat or missing cell"),
            (Atoms("Ar", cell=[9, 9, 9], pbc=[1, 0, 0]), "x and y alone"),
            (Atoms("Ar", cell=[9, 9, 1e-4], pbc=True), "too thin"),
            (Atoms(), "no atoms"),
        ):
            with self.subTest(words):
                self.assertRaisesRegex(tercet.InputError, words, calc.get_potential_energy, atoms)
                self.assertAlmostEqual(calc.get_potential_energy(crystal), energy, 9)

        water = read_atoms(tercet.example("water"))
        water.set_constraint()
        for atoms, words in ((water[3:], "FIELD's 3000"), (water[::-1], "FIELD's order")):
            with self.assertRaisesRegex(tercet.InputError, words):
                Tercet("water").get_forces(atoms)
        with self.assertRaisesRegex(tercet.InputError, "tethers"):
            calculator("Ar 39.948 0\nteth 1\nharm 1 5\nfinish")


if __name__ == "__main__":
    unittest.main()
