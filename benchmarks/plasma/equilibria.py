"""Checks how `tercet plasma` maps G-EQDSK files, against each file and against theory.

The axis must be within 1 mm of the header's. q must be within 1 % of an integral over the raw file
from psi_N = 0.05 to 0.95, and of the file's own q up to 0.8, beyond which some writers' q does not
match their psi. With --zonal, a zonal flow's residual must be within 15 % of the formula for any
geometry, also evaluated from the raw file. Options after -- go to the zonal runs.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

CASE = 'run = "zonal"\nequilibrium.inverse_rho_star = 4000\nstart.k_r = 0.05\n'
BRIEF = ["grid.r=16", "grid.theta=8", "grid.v=8", "grid.mu=1", "time.end=0.5"]


class Equilibrium:
    """psi(R, Z) by local polynomials, with nothing in common with the program's splines."""

    def __init__(self, path: Path, per_radian: bool) -> None:
        title, body = path.read_text().split("\n", 1)
        columns, rows = map(int, title.split()[-2:])
        numbers = np.array(re.findall(r"[-+]?\d\.\d+[eE][-+]\d\d", body), dtype=float)
        width, height, _, left, middle = numbers[:5]
        self.corner = np.array([left, middle - height / 2])
        self.cell = np.array([width / (columns - 1), height / (rows - 1)])
        self.axis = numbers[5:7]
        self.fpol = np.abs(numbers[20 : 20 + columns])
        self.grid = numbers[20 + 4 * columns :][: columns * rows].reshape(rows, columns)
        unit = 1 if per_radian else 2 * np.pi
        self.grid /= unit
        self.centre = float(self.psi(self.axis[:1], self.axis[1:])[0])
        self.span = max(numbers[7:9] / unit - self.centre, key=abs)

    def psi(self, major: Array, height: Array) -> Array:
        def weights(place: Array, points: int) -> tuple[NDArray[np.int64], Array]:
            nodes = np.clip(place.astype(np.int64) - 2, 0, points - 6)[:, None] + np.arange(6)
            away = place[:, None] - nodes
            terms = [[away[:, j] / (k - j) for j in range(6) if j != k] for k in range(6)]
            return nodes, np.prod(terms, axis=1).T

        i, across = weights((major - self.corner[0]) / self.cell[0], self.grid.shape[1])
        j, up = weights((height - self.corner[1]) / self.cell[1], self.grid.shape[0])
        patches = self.grid[j[:, :, None], i[:, None, :]]
        return np.asarray(np.einsum("nj,nji,ni->n", up, patches, across))

    def distances(self, level: float, angles: Array) -> Array:
        """From the axis to the surface psi_N = level."""
        distance = np.zeros_like(angles)
        for step in self.cell[0] / 2 ** np.arange(0.0, 36, 3):
            inside = np.ones_like(angles, dtype=bool)
            while inside.any():
                ahead = distance + step
                psi = self.psi(*(self.axis[:, None] + ahead * [np.cos(angles), np.sin(angles)]))
                inside &= (psi - self.centre) / self.span < level
                distance[inside] += step
        return distance

    def middle_level(self) -> float:
        """psi_N of the surface that is half as wide as the boundary."""
        levels = np.linspace(0.1, 1, 19)
        widths = np.array([self.distances(x, np.array([0, np.pi])).sum() for x in levels])
        return float(np.interp(widths[-1] / 2, widths, np.sqrt(levels))) ** 2

    def surface(self, level: float, points: int) -> tuple[Array, Array, Array, float]:
        """R, dV/dpsi over 2 pi, and |grad psi|^2 at even angles, and F."""
        angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
        distance = self.distances(level, angles)
        major, height = self.axis[:, None] + distance * [np.cos(angles), np.sin(angles)]
        step = 1e-6
        by_major = (self.psi(major + step, height) - self.psi(major - step, height)) / (2 * step)
        by_height = (self.psi(major, height + step) - self.psi(major, height - step)) / (2 * step)
        volume = major * distance / np.abs(by_major * np.cos(angles) + by_height * np.sin(angles))
        fpol = float(np.interp(level, np.linspace(0, 1, len(self.fpol)), self.fpol))
        return major, volume, by_major**2 + by_height**2, fpol

    def q(self, level: float) -> float:
        major, volume, _, fpol = self.surface(level, 128)
        return fpol * float(np.mean(volume / major**2))

    def residual(self, level: float) -> float:
        """c/(c + F^2 (<1/B^2> - 1.5 int dl/<B/sqrt(1 - l B)>)), with c = <|grad psi|^2/B^2>."""
        major, volume, gradient, fpol = self.surface(level, 2000)
        volume /= volume.sum()
        field = np.sqrt(fpol**2 + gradient) / major
        roots = (np.arange(1000) + 0.5) / 1000
        pitches = (1 - roots[:, None] ** 2) / field.max()
        passing = np.mean(2 * roots / field.max() / (field / np.sqrt(1 - pitches * field) @ volume))
        classical = gradient / field**2 @ volume
        return float(classical / (classical + fpol**2 * (field**-2 @ volume - 1.5 * passing)))


def summary_of(tercet: str, file: Path, options: list[str]) -> Any:  # noqa: ANN401
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder, "case.toml")
        case.write_text(f"{CASE}equilibrium.file = {json.dumps(str(file.resolve()))}\n")
        command = [*shlex.split(tercet), "plasma", str(case), "--out", f"{folder}/out", *options]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            sys.exit(run.stderr)
        return json.loads(Path(folder, "out/summary.json").read_text())


def passes(name: str, error: float, limit: float, text: str) -> bool:
    print(f"{'pass' if abs(error) <= limit else 'FAIL'}  {name:16} {text}", flush=True)
    return abs(error) <= limit


def check(tercet: str, file: Path, zonal: list[str] | None) -> bool:
    brief = ["--device=cpu", *(f"--set={setting}" for setting in BRIEF)]
    summary = summary_of(tercet, file, brief if zonal is None else zonal)
    facts = summary["equilibrium"]
    raw = Equilibrium(file, per_radian=facts["psi"]["unit"] != "Wb")
    offset = 1000 * float(np.hypot(*(raw.axis - [facts["axis_m"]["R"], facts["axis_m"]["Z"]])))
    results = [passes(file.name, offset, 1, f"axis {offset:.3f} mm")]
    levels, mapped = facts["q"]["psi_N"], facts["q"]["mapped"]
    references = {"the integral": [raw.q(x) for x in levels], "the file's": facts["q"]["file"][:16]}
    for name, q in references.items():
        error = 100 * np.abs(np.divide(mapped[: len(q)], q) - 1).max()
        text = f"q within {error:.2f} % of {name}, up to psi_N = {levels[len(q) - 1]}"
        results.append(passes(file.name, error, 1, text))
    if zonal is not None:
        found, exact = summary["mode"]["residual"], raw.residual(raw.middle_level())
        text = f"residual {found:.4f} against {exact:.4f}: {100 * (found / exact - 1):+.1f} %"
        results.append(passes(file.name, found / exact - 1, 0.15, text))
    return all(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--tercet", default="tercet", help="the command, with any launcher")
    parser.add_argument("--zonal", action="store_true", help="minutes for each file on a CPU")
    words = [*sys.argv[1:], "--"]
    end = words.index("--")
    given = parser.parse_args(words[:end])
    zonal = words[end + 1 : -1] if given.zonal else None
    results = [check(given.tercet, file, zonal) for file in given.files]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
