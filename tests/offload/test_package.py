"""The example builds against the installed package, wherever that has been moved, and runs."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/geant4"


class Package(unittest.TestCase):
    def test_example(self):
        with tempfile.TemporaryDirectory(prefix="tercet ") as folder:

            def run(*line):
                done = subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
                return done.stdout

            cmake = os.environ["CMAKE"]
            prefix = Path(folder, "installed")
            run(cmake, "--install", os.environ["BUILD"], "--component=offload", "--prefix", prefix)
            moved = prefix.rename(Path(folder, "moved"))
            run(cmake, "-S", EXAMPLE, "-B", "build", f"-DTercet_ROOT={moved}")
            run(cmake, "--build", "build")
            printed = run("build/calorimeter", "GeV=1", "events=20", "threads=2")
            self.assertIn("are offloaded to", printed)
            rows = [line.split(",") for line in Path(folder, "hits.csv").read_text().splitlines()]
            contained = sum(float(row[2]) for row in rows if row[0] == "cell")
            self.assertAlmostEqual(contained, 985, delta=15)


if __name__ == "__main__":
    unittest.main()
