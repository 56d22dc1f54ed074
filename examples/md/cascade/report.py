"""Print how well a cascade kept its energy, and its Frenkel pairs against time."""

from __future__ import annotations

import argparse
import importlib.util
import json
import sys
from dataclasses import dataclass
from pathlib import Path

THRESHOLD = 40.0  # the usual displacement energy of iron, in eV
ROWS = 20


@dataclass(frozen=True)
class Cascade:
    """Times are in ps since the impact."""

    energy: float  # of the impact, in eV
    errors: list[tuple[float, float]]  # time, and the energy gained as a share of the impact's
    pairs: list[tuple[float, int, int]]  # time, Frenkel pairs, and vacancies by DL_POLY's spheres

    def nrt_pairs(self) -> float:
        """Norgett, Robinson and Torrens's. With no electronic stopping, all energy does damage."""
        return max(0.8 * self.energy / (2 * THRESHOLD), 1) if self.energy >= THRESHOLD else 0


def impact_in(control: Path) -> tuple[int, float]:
    """The step, and the energy in eV."""
    for words in map(str.split, control.read_text().splitlines()[1:]):
        if words[:1] == ["impact"]:
            return int(words[2]), 1000 * float(words[3])
    raise ValueError(f"{control} has no 'impact' line")


def records_in(statis: Path) -> list[tuple[int, float, float]]:
    """Step, time and conserved energy."""
    words = statis.read_text().split("\n", 2)[2].split()
    size = 3 + int(words[2])
    return [
        (int(words[k]), float(words[k + 1]), float(words[k + 3]))
        for k in range(0, len(words) - size + 1, size)
    ]


def read_cascade(folder: Path, results: Path) -> Cascade:
    impact_step, energy = impact_in(folder / "CONTROL")
    records = records_in(results / "STATIS")
    before = [total for step, _, total in records if step < impact_step]
    if not before or records[-1][0] <= impact_step:
        raise ValueError(f"{results / 'STATIS'} does not span the impact, at step {impact_step}")
    start = max(time for step, time, _ in records if step <= impact_step)
    counts = json.loads((results / "summary.json").read_text())["results"]["defects"]
    rows = zip(counts["time"], counts["frenkel_pairs"], counts["vacancies"])
    return Cascade(
        energy,
        [
            (time - start, (total - before[-1]) / energy - 1)
            for step, time, total in records
            if step > impact_step
        ],
        [(max(time - start, 0), pairs, vacancies) for time, pairs, vacancies in rows],
    )


def print_report(cascade: Cascade) -> None:
    peak = max(cascade.pairs, key=lambda row: row[1])
    last = cascade.pairs[-1]
    print(f"{'time [ps]':>10}{'Frenkel pairs':>16}{'vacant spheres':>16}")
    for time, pairs, vacancies in sorted(
        {*cascade.pairs[:: len(cascade.pairs) // ROWS + 1], peak, last}
    ):
        print(f"{time:10.4f}{pairs:16}{vacancies:16}")
    when, error = max(cascade.errors, key=lambda row: abs(row[1]))
    print(f"\nFrenkel pairs: {peak[1]} at {peak[0]:.3g} ps, {last[1]} left at {last[0]:.3g} ps")
    print(f"NRT estimate: {cascade.nrt_pairs():.3g}, for a threshold of {THRESHOLD:g} eV")
    print(
        f"Largest energy error: {100 * abs(error):.3g} % of the impact's {cascade.energy:g} eV,"
        f" at {when:.3g} ps"
    )


def plot(cascade: Cascade, file: Path) -> None:
    from matplotlib.figure import Figure  # noqa: PLC0415  (only plots need it)

    figure = Figure(figsize=(6, 5.5), layout="constrained")
    above = figure.add_subplot(2, 1, 1)
    below = figure.add_subplot(2, 1, 2, sharex=above)
    times, pairs, vacancies = zip(*cascade.pairs[1:])
    above.plot(times, pairs, label="Frenkel pairs (Wigner-Seitz)")
    above.plot(times, vacancies, label="vacant spheres")
    above.axhline(cascade.nrt_pairs(), color="grey", linestyle="--", label="NRT")
    above.set(xscale="log", yscale="log", ylabel="count")
    above.set_title(f"{cascade.energy / 1000:g} keV in iron")
    above.legend()
    below.plot([time for time, _ in cascade.errors], [100 * error for _, error in cascade.errors])
    below.set(xlabel="time since the impact [ps]", ylabel="energy error [% of the impact]")
    figure.savefig(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds CONTROL")
    parser.add_argument("--results", type=Path, help="the run's --out, if it had one")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw both, as .svg or .png")
    args = parser.parse_args()
    if args.plot and importlib.util.find_spec("matplotlib") is None:
        parser.error("--plot needs Matplotlib, which this Python lacks")
    try:
        cascade = read_cascade(args.folder, args.results or args.folder)
    except KeyError:
        sys.exit("error: summary.json has no defects; CONTROL needs a 'defects' line")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    print_report(cascade)
    if args.plot:
        plot(cascade, args.plot)


if __name__ == "__main__":
    main()
