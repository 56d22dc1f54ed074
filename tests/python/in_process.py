"""For tests that call the engines from this Python, in a scratch folder."""

import contextlib
import subprocess
import sys
import textwrap
import warnings

from command import CommandTest

from tercet import TercetWarning


class InProcessTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        # Tests' cases are coarse.
        self.enterContext(warnings.catch_warnings(action="ignore", category=TercetWarning))
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="ase")

    def start_python(self, script):
        child = subprocess.Popen(
            [sys.executable, "-B", "-c", textwrap.dedent(script)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(child.communicate)
        self.addCleanup(child.kill)
        return child

    def python(self, script):
        """What a script prints, in a Python of its own that has to end well."""
        child = self.start_python(script)
        printed, errors = child.communicate(timeout=600)
        self.assertEqual(child.returncode, 0, errors)
        return printed
