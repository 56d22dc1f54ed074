import json
import unittest

from command import TERCET
from engines import EngineTest

LARGEST = {"transport": "step charged", "md": "pairs", "plasma": "sweep"}


class Profiles(EngineTest):
    def test_a_profile_accounts_for_the_run_and_changes_no_result(self):
        for engine, stage in LARGEST.items():
            with self.subTest(engine):
                self.succeed(self.line(engine, "--threads=1"))
                plain = self.summary()
                printed = self.succeed(self.line(engine, "--profile", "--threads=1")).stdout
                summary = self.summary()
                profile = summary.pop("profile")
                for key in plain.keys() - {"timings", "rate"}:
                    self.assertEqual(summary[key], plain[key], key)
                work = summary["events" if engine == "transport" else "steps"]
                self.assertEqual(profile["work"]["count"], work)
                stages = profile["stages"]
                self.assertIn(stage, stages)
                self.assertLessEqual(sum(one["share"] for one in stages.values()), 1)
                self.assertLess(profile["seconds"], summary["timings"]["total"])
                for name, one in stages.items():
                    self.assertIn(name, printed)
                    kernels = sum(kernel["seconds"] for kernel in one["kernels"].values())
                    self.assertLessEqual(kernels, one["seconds"])
                self.assertIn(profile["largest_cost"], printed)
        sweep = stages["sweep"]
        moved = 12 * 8 * summary["cells"] * summary["steps"]
        self.assertAlmostEqual(sweep["bytes_per_second"] * sweep["seconds"] / moved, 1)

    def test_compare_sets_runs_of_any_length_and_device_side_by_side(self):
        self.succeed(self.line("md", "--profile", "--out=a"))
        self.succeed(self.line("md", "--profile", "--out=b", "--steps=10", device="auto"))
        done = self.succeed([TERCET, "compare", "a", "b/summary.json"])
        rows = {line[:32].strip(): line[32:].split() for line in done.stdout.splitlines()}
        a, b = (
            json.loads((self.folder / name / "summary.json").read_text())["profile"]["stages"]
            for name in "ab"
        )
        for stage in ("pairs", "mesh", "pair list", "drift", "kick"):
            each = [1e6 * a[stage]["seconds"] / 40, 1e6 * b[stage]["seconds"] / 10]
            for found, expected in zip(map(float, rows[stage]), [*each, each[0] / each[1]]):
                self.assertAlmostEqual(found / expected, 1, delta=0.006)
        self.assertEqual(len(rows["pair_forces"]), 3)
        self.assertIn("the runs differ in", done.stderr)

    def test_compare_says_what_it_cannot_compare(self):
        self.succeed(self.line("md", "--out=md"))
        self.succeed(self.line("plasma", "--out=plasma"))
        done = self.succeed([TERCET, "compare", "md", "md"])
        self.assertIn("--profile", done.stderr)
        self.assertIn("ms_per_step", done.stdout)
        self.refuse([TERCET, "compare", "md", "plasma"], "one engine")
        self.refuse([TERCET, "compare", "md", "absent"], "absent")
        good = json.loads((self.folder / "md/summary.json").read_text())
        changes = [{"rate": {"x": "y"}}, {"inputs": 3}, {"inputs": []}, {"profile": {"work": 1}}]
        texts = ["", "{", "[1]", "[" * 100_000, *(json.dumps(good | one) for one in changes)]
        for text in texts:
            (self.folder / "bad.json").write_text(text)
            self.refuse([TERCET, "compare", "md", "bad.json"], "bad.json")


if __name__ == "__main__":
    unittest.main()
