"""`cmake --install`, into a folder that is then moved."""

import os
import re
import sys
import unittest
from pathlib import Path

from command import ROOT, CommandTest

BUILD = Path(os.environ["BUILD"])
# The environment that the installation is to do without, if there is one.
COPIED = os.environ.get("COPIED")


class Install(CommandTest):
    def printed(self, *line, env=None):
        done = self.run_line(line, env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_an_installation_stands_alone(self):
        self.printed(os.environ["CMAKE"], "--install", BUILD, "--prefix", "first", env=os.environ)
        prefix = (self.folder / "first").rename(self.folder / "my tercet").resolve()
        tercet = prefix / "bin/tercet"
        for name in ("calorimeter", "argon", "zonal-flow"):
            self.printed(tercet, "example", name)
        self.printed(tercet, "transport", "calorimeter/calorimeter.toml", "--events=2")
        self.printed(tercet, "md", "argon", "--steps=10")
        self.printed(tercet, "plasma", "zonal-flow/zonal-flow.toml", "--dry-run")
        self.assertIn("report.html", self.printed(tercet, "report", "argon"))

        told = [self.printed(tercet, "info")]
        modules = list(prefix.glob("lib/python/tercet/_engines*.so"))
        if modules:
            script = "import tercet; print(tercet.info())"
            path = {"PYTHONPATH": str(prefix / "lib/python")}
            told.append(self.printed(sys.executable, "-B", "-c", script, env=path))
        rows = "installed|examples|data" if COPIED else "installed|examples"
        for text in told:
            places = re.findall(rf"(?m)^(?:{rows}) +(.*)", text)
            self.assertGreaterEqual(len(places), 2)
            self.assertEqual([p for p in places if not Path(p).is_relative_to(prefix)], [])
        for file in (tercet, prefix / "bin/DLPOLY.Z", *modules):
            found = re.findall(r"=> (.+) \(0x", self.printed("/usr/bin/ldd", file))
            left_behind = [ROOT, BUILD, COPIED] if COPIED else [BUILD]
            for library in found:
                self.assertFalse(any(map(Path(library).is_relative_to, left_behind)), library)


if __name__ == "__main__":
    unittest.main()
