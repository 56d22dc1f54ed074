"""Runs the Python examples of each page in turn, in a folder of the page's own."""

import contextlib
import re
import unittest

from command import ROOT
from in_process import InProcessTest


class Docs(InProcessTest):
    def test_every_python_example_runs(self):
        ran = set()
        for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
            if blocks := re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text()):
                folder = self.folder / page.stem
                folder.mkdir()
                with self.subTest(page.name), contextlib.chdir(folder):
                    self.python("import matplotlib\nmatplotlib.use('agg')\n" + "".join(blocks))
                ran.add(page.name)
        self.assertLessEqual({"README.md", "python.md", "python-results.md"}, ran)


if __name__ == "__main__":
    unittest.main()
