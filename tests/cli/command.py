"""Runs the program as a user would: from a scratch folder, with an empty environment."""

import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

TERCET = Path(os.environ["TERCET"]).resolve()
ROOT = Path(__file__).resolve().parents[2]
WATER = ROOT / "tests/data/water-cube.gdml"
GUN = {
    "particle": "e+",
    "energy": "10",
    "position": "-1,0,0",
    "direction": "1,0,0",
    "events": "200",
    "device": "cpu",
}


def command_line(file=WATER, **options):
    """An option of None is left out."""
    given = {key.replace("_", "-"): value for key, value in (GUN | options).items()}
    return [TERCET, "transport", file, *(f"--{k}={v}" for k, v in given.items() if v is not None)]


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="tercet é ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def skip_if_sanitized(self):
        if b"__asan_default_options" in TERCET.read_bytes():
            self.skipTest("AddressSanitizer's own memory would count")

    def run_line(self, line, env=None, **options):
        return subprocess.run(
            line,
            cwd=self.folder,
            env=env or {},
            capture_output=True,
            text=True,
            check=False,
            **options,
        )

    def run_with_full_disk(self, line, most_bytes):
        """No file can grow past `most_bytes`."""

        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        return self.run_line(line, preexec_fn=limit_files)

    def summary_of(self, line):
        done = self.run_line(line)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.summary()

    def summary(self):
        return json.loads((self.folder / "tercet-out/summary.json").read_text(encoding="utf-8"))

    def edited(self, *changes, encoding="utf-8"):
        """A copy of the water cube with each (old, new) replaced."""
        text = WATER.read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        file = self.folder / "edited.gdml"
        file.write_bytes(text.encode(encoding))
        return file
