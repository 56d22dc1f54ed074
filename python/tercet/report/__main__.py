"""python -m tercet.report FOLDER [--out FILE]"""

from __future__ import annotations

import argparse
import importlib
import os
import signal
import sys
import warnings
from pathlib import Path

from ..errors import InputError, TercetError
from . import write_report

PACKAGES = ("numpy", "h5py", "matplotlib")


def say(kind: str, message: object) -> None:
    print(f"{kind}: {' '.join(str(message).splitlines())}", file=sys.stderr)


def is_installed(package: str) -> bool:
    try:
        importlib.import_module(package)
    except ImportError:
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="tercet report", description="Write a run's results and plots to one HTML page."
    )
    parser.add_argument("folder", metavar="FOLDER", help="a run's folder, or its summary.json")
    parser.add_argument("--out", metavar="FILE", help="the page (default: FOLDER/report.html)")
    arguments = parser.parse_args()

    # matplotlib refuses to start with a back end that it does not know, and the report uses none.
    os.environ.pop("MPLBACKEND", None)
    warnings.showwarning = lambda message, *_, **__: say("warning", message)
    if missing := [package for package in PACKAGES if not is_installed(package)]:
        install = f"{sys.executable} -m pip install {' '.join(missing)}"
        say("error", f"a report needs {', '.join(missing)}; to install: {install}")
        return 1
    try:
        path = write_report(arguments.folder, arguments.out)
    except TercetError as error:
        say("error", error)
        return 2 if isinstance(error, InputError) else 1
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    # As bytes, because a folder's name need not be in the terminal's encoding.
    sys.stdout.buffer.write(b"Wrote " + os.fsencode(path) + b"\n")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
