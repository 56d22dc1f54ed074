"""What a run that ends well prints and writes."""

import unittest

from plasma_command import LINEAR, NEOCLASSICAL, TURBULENCE, ZONAL, PlasmaTest


class Results(PlasmaTest):
    def test_zonal_flow_rings_at_the_acoustic_frequency(self):
        done = self.run_line(self.line(ZONAL))
        self.assertEqual(done.returncode, 0, done.stderr)
        summary = self.summary()
        self.assertEqual((summary["engine"], summary["status"]), ("plasma", "completed"))
        # Sugama and Watanabe's frequency, and Rosenbluth and Hinton's residual.
        self.assertAlmostEqual(summary["mode"]["frequency"], 2.74, delta=0.15)
        self.assertAlmostEqual(summary["mode"]["residual"], 0.12, delta=0.05)
        self.assertIn(f"{summary['mode']['residual']:.4f}", done.stdout)
        self.assertIn("grid.theta = 12", "".join(summary["warnings"]))
        for warning in summary["warnings"]:
            self.assertIn(f"warning: {warning}", done.stderr)

    def test_each_mode_of_a_list_is_as_it_is_alone(self):
        both = self.summary_of(self.line(LINEAR))
        self.assertEqual([mode["n"] for mode in both["modes"]], [2, 4])
        rates = [mode["growth_rate"] for mode in both["modes"]]
        self.assertNotEqual(*rates)
        self.assertEqual(both["mode"]["growth_rate"], max(rates))
        alone = self.summary_of(self.line(LINEAR, "domain.n=4"))
        self.assertEqual(alone["modes"], both["modes"][1:])
        self.assertAlmostEqual(alone["mode"]["k_theta_rho"], 4 * 1.41 / 20)

    def test_turbulence_gives_transport_and_a_budget(self):
        summary = self.summary_of(self.line(TURBULENCE))
        chi = summary["transport"]["chi"]
        self.assertAlmostEqual(chi["mean"], sum(chi["halves"]) / 2)
        self.assertGreater(chi["error"], 0)
        self.assertAlmostEqual(summary["transport"]["R_over_LT"]["mean"], 6.8, delta=0.7)
        self.assertLess(abs(summary["budget"]["relative_particle_error"]), 1e-10)
        self.assertAlmostEqual(
            summary["rate"]["cell_steps_per_second"] * summary["timings"]["steps"],
            16 * 8 * 8 * 8 * 2 * summary["steps"],
            delta=1,
        )

    def test_heated_run_accounts_for_its_input(self):
        summary = self.summary_of(self.line(NEOCLASSICAL, "heating.power=100"))
        terms = {name: term["mean"] for name, term in summary["power_balance"].items()}
        self.assertAlmostEqual(terms["input"], 100, delta=0.1)
        self.assertAlmostEqual(terms["sink"] + terms["boundary"] + terms["storage"], 100, delta=1)
        self.assertLess(abs(terms["imbalance"]), 0.01)
        self.assertIn("far from steady", "".join(summary["doubts"]))

    def test_dry_run_foretells_the_memory_of_two_species_in_mixed_precision(self):
        line = [
            *self.line(LINEAR, "domain.n=4", "electrons.model=hybrid", "electrons.mass_ratio=1"),
            "--precision",
            "mixed",
        ]
        told = self.run_line([*line, "--dry-run"]).stdout
        summary = self.summary_of(line)
        self.assertEqual(summary["cells"], 2 * 16384)
        self.assertIn("for 2 species: 32768 cells", told)
        self.assertIn(f" {summary['device_bytes'] / 1e9:.3g} GB", told)
        work = summary["rate"]["cell_steps_per_second"] * summary["timings"]["steps"]
        self.assertAlmostEqual(work / summary["steps"], 32768)

    def test_dry_run_foretells_the_run_and_writes_nothing(self):
        line = self.line(LINEAR, "domain.n=4")
        done = self.run_line([*line, "--dry-run"])
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertFalse((self.folder / "tercet-out").exists())
        self.assertIn("16384 cells", done.stdout)
        self.assertIn("q = 1.41, shear = 0.837, epsilon = 0.18", done.stdout)
        self.assertIn(f" {self.summary_of(line)['steps']} steps", done.stdout)


if __name__ == "__main__":
    unittest.main()
