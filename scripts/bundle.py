"""Pack a build into an archive that runs from any folder of a machine with no network.

Usage: bundle.py BUILD ENVIRONMENT [--offload]

It holds the programs, the libraries that they take from the environment, and the parts of Geant4's
data that they read. The C library, the NVIDIA driver and cuFFT are the machine's own. Geant4
applications read far more data, so they are in an archive of their own, made with --offload.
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
FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 64 << 20}]
DATA_IN_USE = [
    "*EMLOW*/README",
    "*EMLOW*/brem_SB",
    "*EMLOW*/epics2017/README",
    "*EMLOW*/epics2017/phot",
    "*EMLOW*/epics2017/rayl",
    "*ENSDFSTATE*",
]
OFFLOAD_DATA = [
    # For the tests that refuse other EM options.
    *(f"*EMLOW*/{part}" for part in ("auger", "doppler", "fluor", "ion_stopping_data", "msc_GS")),
    "*EMLOW*/livermore/comp",
    "*EMLOW*/penelope/pdatconf*",
    "*PARTICLEXS*",
    "PhotonEvaporation*",
    "*SAIDDATA*",
]
OFFLOAD_PROGRAMS = ["tercet-calorimeter", "tercet-offload-tests"]
OFFLOAD_LIBRARY = "lib/libtercet-geant4.so.0"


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


def contents(build: Path, environment: Path, offload: bool) -> dict[Path, Path]:
    """Each path in the archive, and where it comes from."""
    files = {Path(name): SOURCE / name for name in ("LICENSE", "NOTICE", "README.md", "docs")}
    for folder in (
        "examples",
        "benchmarks/md",
        "benchmarks/scaling",
        "benchmarks/instruments.py",
        "benchmarks/offload.py",
    ):
        files[Path(folder)] = SOURCE / folder
    files[Path("share/tercet")] = build / "share/tercet"
    if offload:
        files[Path(OFFLOAD_LIBRARY)] = build / OFFLOAD_LIBRARY
    for program in sorted((build / "bin").iterdir()):
        if (program.name in OFFLOAD_PROGRAMS) != offload:
            continue
        files[Path("bin", program.name)] = program
        for library in libraries(program, environment):
            files[Path("lib", library.name)] = library
    root, data = (build, "geant4-data") if offload else (environment, "share/Geant4/data")
    for pattern in DATA_IN_USE + (OFFLOAD_DATA if offload else []):
        found = sorted(root.glob(f"{data}/{pattern}"))
        if not found:
            sys.exit(f"error: {root} has no Geant4 data that matches {pattern}")
        files[found[-1].relative_to(root)] = found[-1]
    return files


def main() -> None:
    build, environment = (Path(argument).resolve() for argument in sys.argv[1:3])
    offload = sys.argv[3:] == ["--offload"]
    target = build / ("tercet-offload-bundle.tar.xz" if offload else "tercet-bundle.tar.xz")
    with (
        lzma.open(target, "wb", filters=FILTERS) as packed,
        tarfile.open(fileobj=packed, mode="w", dereference=True) as archive,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for name, source in contents(build, environment, offload).items():
            is_library = name.parts[0] == "lib"
            archive.add(
                slimmed(source, environment, Path(scratch)) if is_library else source,
                "tercet" / name,
            )
    print(f"Wrote {target} ({target.stat().st_size / 1e6:.0f} MB)")
    print("Geant4's low-energy data in it is for your own non-commercial use: see NOTICE.")


if __name__ == "__main__":
    main()
