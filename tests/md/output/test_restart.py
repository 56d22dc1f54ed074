import json
import shutil
import unittest

from md_command import FIELD, INPUTS, MdTest


class Backups(MdTest):
    def test_earlier_outputs_move_together(self):
        theirs = {name: name.encode() for name in ("OUTPUT", "STATIS", "REVIVE", "RDFDAT")}
        for name in [*theirs, "notes.txt"]:
            self.write(name, name)
        self.assertIn("backup-1", self.md().stderr)
        self.assertEqual(self.files("backup-1"), theirs)
        first = self.files()
        self.assertNotIn("RDFDAT", first)

        self.control(traj_calculate="off")
        self.md()
        kept = {name: first[name] for name in first.keys() - INPUTS - {"notes.txt"}}
        self.assertEqual(self.files("backup-2"), kept)
        self.assertNotIn("HISTORY", self.files())

    def test_a_config_that_revcon_replaces_is_kept(self):
        original = self.read("CONFIG")
        self.control(io_file_revcon="CONFIG")
        self.md()
        self.assertEqual(self.revcon_step("CONFIG"), 40)
        self.assertEqual(self.read("backup-1/CONFIG"), original)

    def test_a_config_that_links_to_revcon_is_kept(self):
        (self.folder / "CONFIG").rename(self.folder / "REVCON")
        (self.folder / "CONFIG").symlink_to("REVCON")
        original = self.read("CONFIG")
        self.md()
        self.assertEqual(self.read("backup-1/REVCON"), original)


class Restarts(MdTest):
    def stop_at(self, step, **changes):
        self.control(**changes)
        self.md(f"--steps={step}")
        shutil.copy(self.folder / "REVCON", self.folder / "CONFIG")
        shutil.copy(self.folder / "REVIVE", self.folder / "REVOLD")
        self.control(restart="continue", **changes)

    def test_tethers_keep_their_anchors(self):
        self.write("FIELD", FIELD.replace("finish", "teth 1\nharm 1 5.0\nfinish", 1))
        self.control(fixed_com="off")  # or the restart would take away the tethers' impulse
        self.md("--out=whole")
        self.stop_at(20, fixed_com="off")
        self.assertNotIn("warning", self.md().stderr)
        got, wanted = (self.summary(f)["results"]["final"]["tether_energy"] for f in (".", "whole"))
        self.assertGreater(wanted, 1)
        self.assert_close([got], [wanted])

    def assert_continues(self, **changes):
        self.control(**changes)
        self.md("--out=whole")
        self.stop_at(20, **changes)
        self.assertIn("afresh", self.md().stderr)
        self.assertEqual(self.statis_steps(), [0, 10, 20, 30, 40])
        self.assertEqual(self.history_steps(), [0, 10, 20, 30, 40])
        self.assertEqual(
            set(self.files("backup-1")),
            {"OUTPUT", "REVCON", "REVIVE", "summary.json", "checkpoint.h5"},
        )
        self.assert_close(
            self.statis()[-1][1][:37], self.statis("whole/STATIS")[-1][1][:37], 1e-5, 1e-6
        )
        ends = [self.summary(folder)["results"]["final"]["time"] for folder in (".", "whole")]
        self.assertAlmostEqual(*ends)

    def test_the_thermostat_and_barostat_go_on(self):
        self.assert_continues(
            ensemble="nst", ensemble_barostat_coupling="2 ps", pressure_hydrostatic="1 katm"
        )

    def test_a_variable_timestep_goes_on(self):
        self.stop_at(20, timestep="0.0001 ps", timestep_variable="on")
        reached = json.loads(self.read("REVOLD"))["timestep"]
        self.assertGreater(reached, 0.001)
        self.md()
        self.assertEqual(self.summary()["inputs"]["dynamics"]["timestep"], reached)

    def test_records_past_the_restart_stay_in_the_backup(self):
        self.stop_at(20)
        self.md()
        longer = self.files()
        self.md("--steps=30")
        self.assertEqual(self.statis_steps(), [0, 10, 20, 30])
        self.assertEqual(self.history_steps(), [0, 10, 20, 30])
        for name in ("STATIS", "HISTORY"):
            self.assertEqual(self.files("backup-2")[name], longer[name])

    def test_a_history_of_another_key_starts_afresh(self):
        self.stop_at(20)
        self.control(restart="continue", traj_key="pos-vel")
        self.assertIn("HISTORY starts afresh", self.md().stderr)
        self.assertEqual(self.history_steps("backup-1/HISTORY"), [0, 10, 20])
        self.assertEqual(self.history_steps(), [20, 30, 40])

    def test_without_our_revold_the_thermostat_is_reset(self):
        self.stop_at(20)
        (self.folder / "REVOLD").write_bytes(bytes(range(256)))
        self.assertRegex(self.md().stderr, "not Tercet's.*step 20.*at rest")
        (self.folder / "REVOLD").unlink()
        self.assertRegex(self.md().stderr, "missing.*step 20.*at rest")
        self.assertEqual(self.statis_steps(), [0, 10, 20, 30, 40])

    def test_a_revold_that_does_not_fit_is_refused(self):
        self.stop_at(20)
        good = self.read("REVOLD")
        for text, words in [
            (good.replace('"step": 20', '"step": 10'), "step 10.*CONFIG.*step 20"),
            (good.replace('"schema": 1', '"schema": 2'), "schema 2"),
            (good[:-30], "damaged"),
        ]:
            self.write("REVOLD", text)
            before = self.files()
            self.assertRegex(self.md(status=2).stderr, "REVOLD: .*" + words)
            self.assertEqual(self.files(), before)

    def test_a_finished_run_takes_no_steps(self):
        self.stop_at(40)
        self.assertEqual(self.md().stderr.count("no steps are taken"), 1)
        self.assertIn("length of 5 counts", self.md("--steps=5").stderr)
        self.assertEqual(self.statis_steps(), [0, 10, 20, 30, 40])


if __name__ == "__main__":
    unittest.main()
