"""STATIS, as text or YAML."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from .configuration import numbers_in
from .files import reading
from .run import Array, Contents
from .summary import number

ENERGY = "energy"  # stands for FIELD's unit
BYTES_AT_A_TIME = 1 << 22
# Columns 1 to 28, in order.
SCALARS = {
    "conserved_energy": ENERGY,
    "temperature": "K",
    "potential_energy": ENERGY,
    "short_range_energy": ENERGY,
    "coulomb_energy": ENERGY,
    "bond_energy": ENERGY,
    "angle_energy": ENERGY,
    "dihedral_energy": ENERGY,
    "tether_energy": ENERGY,
    "enthalpy": ENERGY,
    "rotational_temperature": "K",
    "virial": ENERGY,
    "short_range_virial": ENERGY,
    "coulomb_virial": ENERGY,
    "bond_virial": ENERGY,
    "angle_virial": ENERGY,
    "constraint_virial": ENERGY,
    "tether_virial": ENERGY,
    "volume": "angstrom^3",
    "shell_temperature": "K",
    "shell_energy": ENERGY,
    "shell_virial": ENERGY,
    "cell_alpha": "degree",
    "cell_beta": "degree",
    "cell_gamma": "degree",
    "pmf_virial": ENERGY,
    "pressure": "katm",
    "bath_energy": ENERGY,
}


def columns_of(summary: dict[str, Any]) -> list[tuple[str, str, dict[str, int]]]:
    """The name and units of each array in a record, and its axes besides time."""
    inputs = summary["inputs"]
    columns: list[tuple[str, str, dict[str, int]]] = [(n, u, {}) for n, u in SCALARS.items()]
    columns.append(("pressure_tensor", "katm", {"row": 3, "column": 3}))
    types = len(inputs["system"]["types"])
    columns.append(("mean_square_displacement", "angstrom^2", {"type": types}))
    if inputs["ensemble"]["kind"] in {"npt", "nst"}:
        columns += [("cell", "angstrom", {"row": 3, "column": 3}), ("pressure_volume", ENERGY, {})]
    freedom = inputs["ensemble"].get("cell_freedom", "all")
    if freedom != "all":
        columns += [("height", "angstrom", {}), ("area", "angstrom^2", {})]
    if freedom not in {"all", "height"}:
        columns += [("surface_tension_x", "dyn/cm", {}), ("surface_tension_y", "dyn/cm", {})]
    return columns


def last_step_due(summary: dict[str, Any]) -> int | None:
    """That of the last record which the run is known to have written."""
    dynamics, last = summary["inputs"]["dynamics"], summary["results"]["final"]["step"]
    takes_steps = dynamics["last_step"] > dynamics["first_step"]
    interval = summary["inputs"]["schedule"]["statis_interval"] if takes_steps else 1
    if interval == 0:
        return None
    due: int = last - last % interval
    # Before a resumed run began, the interval may have been another.
    began = max(last - summary["steps"], dynamics["first_step"])
    return due if due > began or due == began == dynamics["first_step"] else None


def read_records(path: Path, count: int) -> Array:
    """A row of the step, the time and `count` values for each whole record."""
    with path.open("rb") as stream:
        is_yaml = stream.readline().startswith(b"%YAML")
        last_of_header = b"timesteps:" if is_yaml else b"energy unit"
        if not any(line.lower().startswith(last_of_header) for line in stream):
            raise ValueError("it ends within its header")
        parts = [np.empty(0)]
        while lines := stream.readlines(BYTES_AT_A_TIME):
            text = b"".join(lines if lines[-1].endswith(b"\n") else lines[:-1])
            if is_yaml:
                text = text.replace(b"- [", b" ").replace(b"]", b" ").replace(b",", b" ")
            parts.append(numbers_in(text))
    numbers = np.concatenate(parts)
    width = count + (2 if is_yaml else 3)
    records = numbers[: numbers.size - numbers.size % width].reshape(-1, width)
    if np.any(records[:, 0] % 1) or not (is_yaml or np.all(records[:, 2] == count)):
        raise ValueError(f"its records do not each have this run's {count} values")
    return records if is_yaml else np.delete(records, 2, axis=1)


def check_end(path: Path, records: Array, summary: dict[str, Any]) -> None:
    final, due = summary["results"]["final"], last_step_due(summary)
    last = int(records[-1, 0]) if len(records) else -1
    if due is not None and last < due:
        found = f"its last whole record is of step {last}" if len(records) else "it has no record"
        raise ValueError(f"{found}, and the run wrote one at step {due}")
    if last != final["step"] or last == summary["inputs"]["dynamics"]["first_step"] > 0:
        return  # The record at a restart is the earlier run's.
    energy = records[-1, 2 + list(SCALARS).index("potential_energy")]
    expected = number(final["potential_energy"])
    if abs(energy - expected) > 1e-4 * abs(expected):
        raise InputError(
            f"{path}: found a potential energy of {energy:.7g} at step {last}, expected the "
            f"{expected:.7g} of summary.json; the two are from different runs"
        )


def add_statis(contents: Contents, path: Path, summary: dict[str, Any]) -> None:
    columns = columns_of(summary)
    with reading(path):
        records = read_records(path, sum(math.prod(axes.values()) for _, _, axes in columns))
        # A resumed run may have added records that the summary does not yet cover.
        records = records[records[:, 0] <= summary["results"]["final"]["step"]]
        check_end(path, records, summary)
    contents.add_axis("time", records[:, 1], "ps", "time")
    contents.add("step", "time", records[:, 0].astype(np.int64), "1", "step")
    contents.coordinates.add("step")
    for axis in ("row", "column"):
        contents.add_axis(axis, np.arange(3), "1", f"{axis} of a tensor")
    first = 2
    for name, units, axes in columns:
        past = first + math.prod(axes.values())
        values = records[:, first:past].reshape(len(records), *axes.values())
        unit = summary["units"]["energy"] if units == ENERGY else units
        contents.add(name, " ".join(["time", *axes]), values, unit, name.replace("_", " "))
        first = past
