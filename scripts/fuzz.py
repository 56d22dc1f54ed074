"""Runs the targets of tercet-fuzz, and prints each one's executions, coverage and findings."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# By the start of a target's name: the sources whose short strings are the words of its format.
SOURCES = {
    "core": ["core/io/toml_text.cpp", "core/io/numbers.cpp"],
    "md_control": ["md/dlpoly/*control*", "md/dlpoly/unit_algebra.cpp"],
    "md": ["md/dlpoly/field.cpp", "md/dlpoly/m*", "md/dlpoly/potential_keys.hpp", "md/*/*_block*"],
    "plasma_case": ["plasma/io/keys.*"],
    "plasma": ["plasma/equilibrium/headings.cpp"],
    "transport_gdml": ["transport/geant4/gdml_outline.cpp"],
    "transport": ["transport/input/*", "transport/units.hpp"],
}
EXTREMES = ["0", "-1", "4294967296", "1e9", "1e19", "1e308", "-1e308", "1e-320", "nan", "9*"]


def dictionary_of(target: str) -> str:
    patterns = next(files for start, files in SOURCES.items() if target.startswith(start))
    words = set(EXTREMES)
    for file in (file for pattern in patterns for file in (ROOT / "src").glob(pattern)):
        for word in re.findall(r'"([\w.|:+/-]{2,40})"', file.read_text(), re.ASCII):
            words |= {word.replace("|", ""), word.rpartition(".")[2].replace("|", "")}
    return "".join(f'"{word}"\n' for word in sorted(words) if word)


def fuzz(target: str, options: argparse.Namespace) -> bool:
    folder = options.out / target
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    (folder / "words").write_text(dictionary_of(target))
    command = [
        options.binary,
        f"-max_total_time={options.seconds}",
        "-max_len=8192",
        "-timeout=60",
        "-print_final_stats=1",
        "-entropic_scale_per_exec_time=1",
        f"-dict={folder / 'words'}",
        f"-artifact_prefix={folder}/",
        folder / "corpus",
        ROOT / "tests/fuzz/seeds" / target,
    ]
    # Each input is written to a file, which is much quicker in memory.
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=memory) as scratch, (folder / "log").open("w") as file:
        environment = {"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ}
        environment |= {"TERCET_FUZZ_TARGET": target, "TMPDIR": scratch}
        done = subprocess.run(command, stdout=file, stderr=file, env=environment, check=False)
    log = (folder / "log").read_text(errors="replace")

    def last(pattern: str) -> str:
        return str(["?", *re.findall(pattern, log)][-1])

    runs, edges = last(r"number_of_executed_units: (\d+)"), last(r" cov: (\d+)")
    finding = "none"
    if done.returncode != 0:
        finding = last(r"SUMMARY: (.*)") + ", in " + last(r"Test unit written to (.*)")
    print(f"{target:20} {runs:>11} {edges:>7}  {finding}", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="default: all")
    parser.add_argument("--binary", type=Path, default=ROOT / "build/fuzz/bin/tercet-fuzz")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--out", type=Path, default=ROOT / "build/fuzz/runs")
    options = parser.parse_args()
    options.binary = options.binary.resolve()
    known = subprocess.check_output([options.binary], text=True, stderr=subprocess.DEVNULL).split()
    if unknown := set(options.targets) - set(known):
        parser.error(f"found {', '.join(sorted(unknown))}, expected some of {', '.join(known)}")
    print(f"{'target':20} {'executions':>11} {'edges':>7}  finding", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda target: fuzz(target, options), options.targets or known))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
