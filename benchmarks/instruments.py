"""Measure what tracing costs, and how well tuning recovers from a poor start, in each engine.

Problems are sized for a large GPU. On the CPU they are smaller.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent / "md"))
from systems import SYSTEMS, write_config, write_control, write_field

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
RATES = {
    "transport": "events_per_second",
    "md": "atom_steps_per_second",
    "plasma": "cell_steps_per_second",
}
REPEATS = 3
SHORTEST_SCOPE = 30  # bytes in a trace, for a scope's two packets or a counter's one


@dataclass(frozen=True)
class Problem:
    name: str
    arguments: list[str]
    poor_start: str | None = None  # if it is to be tuned


def md_arguments(name: str, steps: int, scratch: Path) -> list[str]:
    folder = scratch / name
    folder.mkdir()
    write_field(SYSTEMS[name], folder)
    write_config(SYSTEMS[name], folder)
    write_control(SYSTEMS[name], folder, steps)
    return ["md", str(folder)]


def problems(programs: Path, gpu: bool, scratch: Path) -> list[Problem]:
    transport = ["transport", str(programs.parent / "share/tercet/testem3.gdml")]
    transport += ["--particle=e-", "--energy=10GeV", "--position=-220,0,0", "--direction=1,0,0"]
    plasma = ["plasma", str(EXAMPLES / "plasma/cyclone-turbulence.toml")]
    if not gpu:
        plasma = ["plasma", str(EXAMPLES / "plasma/zonal-flow.toml")]
        poor = "queue_size=128,track_order=none,steps_per_visit=1"
        return [
            Problem("TestEm3", [*transport, "--events=400"], poor),
            Problem("argon-32k", md_arguments("argon-32k", 600, scratch), "skin=0.09"),
            Problem("zonal flow", plasma, "tile_theta=1"),
        ]
    return [
        Problem(
            "TestEm3",
            [*transport, "--events=150000"],
            "queue_size=135168,track_order=none,steps_per_visit=1,occupancy=25,block_threads=32",
        ),
        Problem("argon-32k", md_arguments("argon-32k", 60_000, scratch)),
        Problem(
            "water-24k",
            md_arguments("water-24k", 20_000, scratch),
            "skin=0.09,coulomb_reach=1.5,pair_threads=32,block_threads=32,waves=1",
        ),
        Problem(
            "Cyclone",
            [*plasma, "--set=time.end=8", "--set=time.window=[4,8]"],
            "tile_alpha=4,tile_r=1,tile_threads=8",
        ),
        Problem("linear mode", ["plasma", str(EXAMPLES / "plasma/cyclone-linear.toml")]),
    ]


class Runner:
    def __init__(self, programs: Path, device: str, scratch: Path) -> None:
        self.programs, self.device, self.scratch = programs, device, scratch

    def tercet(self, *words: str) -> str:
        line = [str(self.programs / "tercet"), *words, f"--device={self.device}"]
        environment = {**os.environ, "TERCET_TUNING_DIR": str(self.scratch / "tuning")}
        done = subprocess.run(line, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return done.stdout

    def rate(self, problem: Problem, *options: str) -> float:
        """Of a whole run, as its summary has it."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            self.tercet(*problem.arguments, f"--out={out}", *options)
            summary: dict[str, Any] = json.loads(Path(out, "summary.json").read_text())
        return float(summary["rate"][RATES[summary["engine"]]])

    def rates(self, problem: Problem, variants: list[list[str]]) -> list[list[float]]:
        """Each variant's, taken in turns."""
        turns = [[self.rate(problem, *options) for options in variants] for _ in range(REPEATS)]
        return [list(rates) for rates in zip(*turns)]

    def cost_when_off(self, problem: Problem) -> float:
        """A bound: the scopes and counters of some steps, each at its measured cost."""
        program = self.programs / "tercet-scope-benchmark"
        nanoseconds = float(subprocess.run([program], capture_output=True, check=True).stdout)
        trace, out = self.scratch / "part.pftrace", self.scratch / "part"
        options = [f"--trace={trace}", "--trace-steps=1,200", "--profile", f"--out={out}"]
        self.tercet(*problem.arguments, *options)
        seconds = json.loads((out / "summary.json").read_text())["profile"]["seconds"]
        return float(trace.stat().st_size / SHORTEST_SCOPE * nanoseconds * 1e-9 / seconds)


def spread(rates: list[float]) -> float:
    return (max(rates) - min(rates)) / statistics.median(rates)


def time_tracing(runner: Runner, problem: Problem) -> None:
    trace = f"--trace={runner.scratch / 'run.pftrace'}"
    off, on = runner.rates(problem, [["--no-tuning"], ["--no-tuning", trace]])
    cost = statistics.median(off) / statistics.median(on) - 1
    print(
        f"{problem.name:10} tracing costs {cost:+.1%} (spread {spread(off):.1%}),"
        f" and at most {runner.cost_when_off(problem):.3%} when off",
        flush=True,
    )


def time_tuning(runner: Runner, problem: Problem, budget: float) -> None:
    """The yardstick is the fastest of the defaults and of what each of two searches found."""
    found = []
    for start in ([], [f"--parameters={problem.poor_start}"]):
        report = runner.tercet("tune", *problem.arguments, f"--budget={budget}", *start)
        print(report, flush=True)
        kept = "default" if "the defaults are kept" in report else "best"
        values = re.findall(rf"^{kept} +\S+ +(\S+)$", report, re.MULTILINE)[0]
        found.append([f"--parameters={values}"])
    poor = float(re.findall(r"^start +(\S+)", report, re.MULTILINE)[0])
    poor /= float(re.findall(r"^default +(\S+)", report, re.MULTILINE)[0])
    all_rates = runner.rates(problem, [["--no-tuning"], *found])
    usual, tuned, recovered = map(statistics.median, all_rates)
    print(
        f"{problem.name:10} in whole runs (spread {max(map(spread, all_rates)):.1%}):"
        f" tuned {tuned / usual:.3f} of default; from a start at {poor:.2f} of default,"
        f" {recovered / usual:.3f} of default and {recovered / max(usual, tuned, recovered):.1%}"
        " of the best\n",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="tracing, tuning, or both by default")
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="Tercet's programs")
    parser.add_argument("--device", default="gpu", choices=["gpu", "cpu"])
    parser.add_argument("--budget", type=float, default=60, help="seconds for each search")
    options = parser.parse_args()
    if unknown := set(options.parts) - {"tracing", "tuning"}:
        parser.error(f"unknown part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(options.bin.resolve(), options.device, Path(folder))
        for problem in problems(runner.programs, options.device == "gpu", runner.scratch):
            if "tracing" in (options.parts or ["tracing"]):
                time_tracing(runner, problem)
            if "tuning" in (options.parts or ["tuning"]) and problem.poor_start:
                time_tuning(runner, problem, options.budget)


if __name__ == "__main__":
    main()
