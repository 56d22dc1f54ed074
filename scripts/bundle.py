"""Pack a build into an archive that runs from any folder of a machine with no network.

Usage: bundle.py BUILD ENVIRONMENT [--offload]

It holds the programs, the Python package, and what carry.py finds that they need. Geant4
applications read far more data, so they are in an archive of their own, made with --offload.
"""

import lzma
import sys
import tarfile
import tempfile
from pathlib import Path

from carry import DATA_IN_USE, TERMS, data_files, libraries, slimmed

SOURCE = Path(__file__).resolve().parent.parent
# The programs share most of their code, which a window this wide finds.
FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 64 << 20}]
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
    else:
        # Just before the program, which has the same kernels.
        files[Path("lib/python")] = build / "lib/python"
    for program in sorted((build / "bin").iterdir()):
        if (program.name in OFFLOAD_PROGRAMS) != offload:
            continue
        files[Path("bin", program.name)] = program
        for library in libraries(program, environment):
            files[Path("lib", library.name)] = library
    root, data = (build, "geant4-data") if offload else (environment, "share/Geant4/data")
    return files | data_files(root, data, DATA_IN_USE + (OFFLOAD_DATA if offload else []))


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
    print(TERMS)


if __name__ == "__main__":
    main()
