import json
import unittest

from command import TERCET
from engines import ENGINES, EngineTest

# Values that differ from the defaults, and an option that makes a problem unlike.
OTHER = {
    "transport": ({"queue_size": 256, "track_order": "none"}, "--field=0,0,1"),
    "md": ({"skin": 0.36, "coulomb_reach": 1.15, "list_lifetime": 2}, "--precision=mixed"),
    "plasma": ({"tile_theta": 2}, "--set=grid.r=20"),
}


class Tuning(EngineTest):
    def setUp(self):
        super().setUp()
        self.home = {"HOME": str(self.folder)}

    def tune_line(self, engine, *options):
        return [TERCET, "tune", *self.line(engine, "--budget=0.5", *options)[1:]]

    def tuned(self, engine):
        """The file that tuning leaves, with values that show in a run whatever the timings were."""
        printed = self.succeed(self.tune_line(engine), self.home).stdout
        self.assertRegex(printed, r"(?s)default .*best .*gain is .* noise")
        (file,) = self.folder.glob(f".cache/tercet/tuning/{engine}-*.json")
        self.assertIn(str(file), printed)
        stored = json.loads(file.read_text())
        stored["values"] |= OTHER[engine][0]
        file.write_text(json.dumps(stored, sort_keys=True))
        return file, stored

    def run_with(self, engine, *options):
        messages = self.succeed(self.line(engine, *options), self.home).stderr
        return self.summary(), messages

    def test_like_runs_use_a_tuning_and_others_do_not(self):
        for engine in ENGINES:
            with self.subTest(engine):
                before, _ = self.run_with(engine)
                file, stored = self.tuned(engine)
                self.assertEqual(self.summary(), before, "tuning touched the results")
                after, messages = self.run_with(engine)
                self.assertEqual(after["tuning"], {"file": str(file), "values": stored["values"]})
                self.assertIn(f"from {file}", messages)
                if engine == "md":
                    self.assertEqual(after["skin"], 0.36)
                    self.assertIn("real-space cutoff of 10.35 Å", messages)
                    energies = [
                        one["results"]["final"]["potential_energy"] for one in (before, after)
                    ]
                    self.assertAlmostEqual(energies[0] / energies[1], 1, delta=1e-3)
                else:
                    results = "volumes" if engine == "transport" else "budget"
                    self.assertEqual(after[results], before[results])
                ignoring, messages = self.run_with(engine, "--no-tuning")
                self.assertEqual(ignoring["tuning"], before["tuning"])
                self.assertNotIn("tuning:", messages)
                for option in (OTHER[engine][1], "--threads=1"):
                    self.assertIsNone(self.run_with(engine, option)[0]["tuning"]["file"])

    def test_options_come_before_a_tuning(self):
        self.tuned("transport")
        options = ["--queue-size=777", "--parameters=steps_per_visit=2", "--seed=5", "--events=9"]
        summary, _ = self.run_with("transport", *options)
        values = {"queue_size": 777, "track_order": "none", "steps_per_visit": 2}
        self.assertEqual(summary["tuning"]["values"], values)
        self.assertEqual(summary["inputs"]["queue_size"], 777)
        self.assertEqual(summary["inputs"]["track_order"], "none")

    def test_a_damaged_or_stale_file_is_ignored_with_a_warning(self):
        file, stored = self.tuned("md")
        values = stored["values"]
        changes = [
            ({"version": "0.0.1"}, "stale"),
            ({"schema": 2}, "stale"),
            ({"device": "another"}, "stale"),
            ({"problem": {}}, "stale"),
            ({"values": values | {"coulomb_reach": 0.5}}, "coulomb_reach=0.5"),
            ({"values": values | {"skin": "thin"}}, "skin=thin"),
            ({"values": values | {"cutoff": 3}}, "cutoff"),
            ({"values": {"skin": 0.36}}, "lacks"),
            ({"values": 7}, "expected"),
        ]
        contents = [(json.dumps(stored | change).encode(), word) for change, word in changes]
        contents += [
            (file.read_bytes()[:50], "damaged"),
            (b"", "damaged"),
            (b"\xff\x00", "damaged"),
        ]
        contents += [(b"[]", "no tuning"), (b"[" * 100_000, "deeply"), (b"1e999", "too large")]
        for content, word in contents:
            with self.subTest(word):
                file.write_bytes(content)
                summary, messages = self.run_with("md", "--steps=1")
                self.assertRegex(messages, f"warning: ignoring the tuning file .*{word}")
                self.assertIsNone(summary["tuning"]["file"])
                self.assertEqual(summary["tuning"]["values"]["coulomb_reach"], 1)

    def test_the_search_starts_from_the_options(self):
        printed = self.succeed(self.tune_line("md", "--skin=0.05"), self.home).stdout
        self.assertRegex(printed, r"start .* skin=0.05,")

    def test_bad_requests_are_refused_before_any_trial(self):
        self.refuse(self.tune_line("md"), "TERCET_TUNING_DIR")
        self.refuse(self.tune_line("md"), "/proc/none", env={"TERCET_TUNING_DIR": "/proc/none"})
        self.refuse([*self.tune_line("md")[:4], "--budget=soon"], "--budget", env=self.home)
        self.refuse(self.tune_line("transport", "--position=9km,0,0"), "outside", env=self.home)
        self.refuse([TERCET, "tune"], "subcommand")
        self.refuse(self.line("md", "--parameters=coulomb_reach=0.5"), "--parameters", "expected")
        self.refuse(self.line("transport", "--track-order=size"), "--track-order", "volume")
        self.refuse(self.line("transport", "--woodcock=on"), "--woodcock", "auto or off")


if __name__ == "__main__":
    unittest.main()
