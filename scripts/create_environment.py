"""Create a conda-forge environment with nothing but Python 3, through py-rattler.

Usage: create_environment.py PREFIX PACKAGE...
"""

from __future__ import annotations

import asyncio
import importlib
import os
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def python_with_pip(scratch: Path) -> str:
    if succeeds(sys.executable, "-m", "pip", "--version"):
        return sys.executable
    if succeeds(sys.executable, "-m", "venv", str(scratch / "venv")):
        return str(scratch / "venv" / "bin" / "python")
    sys.exit("error: this Python has neither pip nor venv; install one of them, or micromamba")


def fetch_rattler(scratch: Path) -> None:
    """Make py-rattler importable, without touching the user's Python."""
    target = str(scratch / "packages")
    install = ["-m", "pip", "install", "--quiet", "--only-binary=:all:", "--target", target]
    if subprocess.run([python_with_pip(scratch), *install, "py-rattler"], check=False).returncode:
        sys.exit("error: pip could not install py-rattler; install micromamba instead")
    sys.path.insert(0, target)
    importlib.invalidate_caches()


def match_spec(package: str) -> str:
    """From conda's name=version=build, where a version stands for all that start with it."""
    name, *rest = package.split("=")
    if rest and rest[0] != "*":
        rest[0] += ".*"
    return " ".join([name, *rest])


async def create(prefix: str, packages: list[str]) -> None:
    import rattler  # noqa: PLC0415 (fetched a moment ago)

    specs = [match_spec(package) for package in packages]
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


def main() -> None:
    prefix, *packages = sys.argv[1:]
    # A site that inspects TLS traffic adds its certificate to the system's bundle.
    bundle = ssl.get_default_verify_paths().cafile
    if bundle:
        os.environ.setdefault("SSL_CERT_FILE", bundle)
    with tempfile.TemporaryDirectory() as scratch:
        fetch_rattler(Path(scratch))
        asyncio.run(create(prefix, packages))


if __name__ == "__main__":
    main()
