"""Measure what ranks cost, on one node.

overlap  One rank sends its halo to itself through MPI, with and without overlap.
ranks    The same cores as threads of one rank, and as more and more ranks.
"""

import argparse
import json
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cases import OVERLAP, RANKS, Case

WATCH = "--watch"
EXCHANGES = {
    "no exchange": [],
    "no overlap": ["--self-halo", "--no-overlap"],
    "overlap": ["--self-halo"],
}


@dataclass
class Result:
    seconds: float
    peak_bytes: int  # resident, of the rank with the most


def watch(folder: str, command: list[str]) -> None:
    """Stands between the launcher and one rank, and leaves that rank's peak memory in a file."""
    status = subprocess.run(command, check=False, close_fds=False).returncode
    with tempfile.NamedTemporaryFile("w", suffix=".peak", dir=folder, delete=False) as file:
        file.write(str(1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
    sys.exit(status)


def run(options: argparse.Namespace, case: Case, ranks: int, more: list[str]) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        line = [*shlex.split(options.mpirun), "-n", str(ranks)]
        line += [sys.executable, "-B", __file__, WATCH, scratch, *shlex.split(options.tercet)]
        line += [*case.arguments(folder), f"--out={folder / 'out'}", "--checkpoint-every=never"]
        line += ["--no-tuning", *more, *shlex.split(options.add)]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"error: {shlex.join(line)}\n{done.stderr}")
        summary = json.loads((folder / "out/summary.json").read_text())
        peak = max(int(file.read_text()) for file in folder.glob("*.peak"))
        return Result(case.seconds(summary), peak)


def medians(
    options: argparse.Namespace, case: Case, runs: list[tuple[int, list[str]]]
) -> list[Result]:
    """The runs take turns, so that a change in the machine's load falls on all alike."""
    rounds = [[run(options, case, *one) for one in runs] for _ in range(options.repeats)]
    return [
        Result(statistics.median(r.seconds for r in same), max(r.peak_bytes for r in same))
        for same in zip(*rounds)
    ]


def measure_overlap(options: argparse.Namespace, name: str, case: Case) -> None:
    device = f"--device={options.device}"
    results = medians(options, case, [(1, [device, *flags]) for flags in EXCHANGES.values()])
    bare, exposed, overlapped = (result.seconds for result in results)
    for label, result in zip(EXCHANGES, results):
        print(f"{name:12} {label:12} {1e3 * result.seconds:10.3f} ms")
    print(
        f"{name:12} the exchange is {1 - bare / exposed:.1%} of a step without overlap; overlap "
        f"hides {(exposed - overlapped) / (exposed - bare):.1%} of it, "
        f"for a gain of {exposed / overlapped - 1:.1%}"
    )
    if options.traces is None:
        return
    options.traces.mkdir(parents=True, exist_ok=True)
    for label in ("no overlap", "overlap"):
        file = options.traces / f"{name}-{label.replace(' ', '-')}.pftrace"
        run(options, case, 1, [device, *EXCHANGES[label], f"--trace={file}", "--trace-steps=10,14"])


def measure_ranks(options: argparse.Namespace, name: str, case: Case) -> None:
    counts = [count for count in range(1, options.cores + 1) if options.cores % count == 0]
    runs = [(n, ["--device=cpu", f"--threads={options.cores // n}"]) for n in counts]
    results = medians(options, case, runs)
    print(f"{'':12} ranks threads         ms   speed  peak MB a rank")
    for count, result in zip(counts, results):
        print(
            f"{name:12} {count:5} {options.cores // count:7} {1e3 * result.seconds:10.4g} "
            f"{results[0].seconds / result.seconds:7.1%} {result.peak_bytes / 1e6:15.0f}"
        )


def main() -> None:
    if sys.argv[1:2] == [WATCH]:
        watch(sys.argv[2], sys.argv[3:])
    measures = {"overlap": (measure_overlap, OVERLAP), "ranks": (measure_ranks, RANKS)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=list(measures))
    parser.add_argument("cases", nargs="*", help="names in cases.py (default: all)")
    parser.add_argument("--tercet", default="build/bin/tercet", help="a command")
    parser.add_argument("--mpirun", default="mpirun --oversubscribe --bind-to none")
    parser.add_argument("--add", default="", help="more arguments for every run")
    parser.add_argument("--repeats", type=int, default=3, help="the median counts")
    parser.add_argument("--cores", type=int, default=8, help="for ranks")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="gpu", help="for overlap")
    parser.add_argument("--traces", type=Path, help="a folder for short traces of overlap")
    options = parser.parse_args()
    measure, cases = measures[options.measure]
    if not set(options.cases) <= set(cases):
        parser.error(f"found {', '.join(options.cases)}, expected some of {', '.join(cases)}")
    if min(options.repeats, options.cores) < 1:
        parser.error("--repeats and --cores have to be 1 or more")
    for name in options.cases or cases:
        measure(options, name, cases[name])
        sys.stdout.flush()


if __name__ == "__main__":
    main()
