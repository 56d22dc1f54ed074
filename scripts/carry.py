"""Give an installation its own copy of what it takes from an environment.

Usage: carry.py BUILD ENVIRONMENT PREFIX

That is the libraries, and the parts of Geant4's data that Tercet reads. The C library, the NVIDIA
driver and cuFFT are the machine's own.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

DATA_IN_USE = [
    "*EMLOW*/README",
    "*EMLOW*/brem_SB",
    "*EMLOW*/epics2017/README",
    "*EMLOW*/epics2017/phot",
    "*EMLOW*/epics2017/rayl",
    "*ENSDFSTATE*",
]
TERMS = "Geant4's low-energy data in it is for your own non-commercial use: see NOTICE."


def libraries(program: Path, environment: Path) -> Iterator[Path]:
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    if "not found" in listing:
        sys.exit(f"error: {program} lacks a library:\n{listing}")
    for path in map(Path, re.findall(r"=> (.+) \(0x", listing)):
        if path.resolve().is_relative_to(environment):
            yield path


def slimmed(library: Path, environment: Path, scratch: Path) -> Path:
    """The compiler's own libraries come with debugging data that is most of their size."""
    if not library.name.startswith(("libstdc++", "libgomp", "libgcc_s")):
        return library
    copy = scratch / library.name
    strip = next(environment.glob("bin/*-strip"))
    subprocess.run([strip, "--strip-debug", "-o", copy, library], check=True)
    return copy


def data_files(root: Path, folder: str, patterns: Iterable[str]) -> dict[Path, Path]:
    """Each path below `root`, and the whole of it."""
    files = {}
    for pattern in patterns:
        found = sorted(root.glob(f"{folder}/{pattern}"))
        if not found:
            sys.exit(f"error: {root} has no Geant4 data that matches {pattern}")
        files[found[-1].relative_to(root)] = found[-1]
    return files


def replace(source: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, copy, dirs_exist_ok=True)
    else:
        copy.unlink(missing_ok=True)  # a running program may have the old one mapped
        shutil.copy(source, copy)


def main() -> None:
    build, environment, prefix = (Path(argument).resolve() for argument in sys.argv[1:])
    if prefix == environment:
        return
    needed = list(libraries(build / "bin/tercet", environment))
    with tempfile.TemporaryDirectory() as scratch:
        for library in needed:
            copy = prefix / "lib/tercet" / library.name
            replace(slimmed(library, environment, Path(scratch)), copy)
    print(f"-- Copied {len(needed)} libraries to {prefix / 'lib/tercet'}")
    if any(library.name.startswith("libG4") for library in needed):
        for name, source in data_files(environment, "share/Geant4/data", DATA_IN_USE).items():
            replace(source, prefix / name)
        print(f"-- Copied data to {prefix / 'share/Geant4'}. {TERMS}")


if __name__ == "__main__":
    main()
