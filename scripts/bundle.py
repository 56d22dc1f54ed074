"""Pack a build into an archive that runs from any folder of a machine with no network.

Usage: bundle.py BUILD ENVIRONMENT

It holds the programs, the libraries that they take from the environment, and the parts of Geant4's
data that they read. The C library, the NVIDIA driver and cuFFT are the machine's own.
"""

import lzma
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
# The programs share most of their code, which a window this wide finds.
FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 4, "dict_size": 64 << 20}]
DATA_IN_USE = [
    "*EMLOW*/README",
    "*EMLOW*/brem_SB",
    "*EMLOW*/epics2017/README",
    "*EMLOW*/epics2017/phot",
    "*EMLOW*/epics2017/rayl",
    "*ENSDFSTATE*",
]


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


def contents(build: Path, environment: Path) -> dict[Path, Path]:
    """Each path in the archive, and where it comes from."""
    files = {Path(name): SOURCE / name for name in ("LICENSE", "NOTICE", "README.md", "docs")}
    for folder in ("examples", "benchmarks/md", "benchmarks/instruments.py"):
        files[Path(folder)] = SOURCE / folder
    files[Path("share/tercet")] = build / "share/tercet"
    for program in sorted((build / "bin").iterdir()):
        files[Path("bin", program.name)] = program
        for library in libraries(program, environment):
            files[Path("lib", library.name)] = library
    for pattern in DATA_IN_USE:
        found = sorted(environment.glob(f"share/Geant4/data/{pattern}"))
        if not found:
            sys.exit(f"error: {environment} has no Geant4 data that matches {pattern}")
        files[found[-1].relative_to(environment)] = found[-1]
    return files


def main() -> None:
    build, environment = (Path(argument).resolve() for argument in sys.argv[1:])
    target = build / "tercet-bundle.tar.xz"
    with (
        lzma.open(target, "wb", filters=FILTERS) as packed,
        tarfile.open(fileobj=packed, mode="w", dereference=True) as archive,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for name, source in contents(build, environment).items():
            is_library = name.parts[0] == "lib"
            archive.add(
                slimmed(source, environment, Path(scratch)) if is_library else source,
                "tercet" / name,
            )
    print(f"Wrote {target} ({target.stat().st_size / 1e6:.0f} MB)")
    print("Geant4's low-energy data in it is for your own non-commercial use: see NOTICE.")


if __name__ == "__main__":
    main()
