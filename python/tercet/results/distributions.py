"""RDFDAT, as text or YAML, and ZDNDAT."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np

from .configuration import numbers_in
from .files import reading
from .run import Array, Contents


def lines_of(path: Path) -> list[bytes]:
    text = path.read_bytes()
    if not text.endswith(b"\n"):
        raise ValueError("it ends within a line")
    return text.splitlines()


def read_blocks(lines: list[bytes], columns: int) -> tuple[list[list[str]], Array]:
    """The names that head each block, and the numbers by block, row and column."""
    blocks, rows = map(int, lines[1].split())
    if len(lines) != 2 + blocks * (rows + 1):
        raise ValueError(f"found {len(lines)} lines, expected {2 + blocks * (rows + 1)}")
    body = lines[2:]
    names = [[word.decode(errors="replace") for word in line.split()] for line in body[:: rows + 1]]
    del body[:: rows + 1]
    return names, numbers_in(b" ".join(body)).reshape(blocks, rows, columns)


def read_yaml_rdf(lines: list[bytes]) -> tuple[list[list[str]], Array]:
    """In the form of `read_blocks`. The writer puts each key on a line, and quotes as JSON does."""
    entries: dict[bytes, list[bytes]] = {b"name": [], b"gofr": [], b"nofr": []}
    for line in lines:
        key, _, value = line.lstrip(b" -").partition(b":")
        entries.setdefault(key, []).append(value)
    shape = int(entries[b"npairs"][0]), int(entries[b"ngrid"][0])
    entries[b"grid"] *= shape[0]
    columns = [
        numbers_in(b" ".join(entries[key]).translate(bytes.maketrans(b"[],", b"   ")))
        for key in (b"grid", b"gofr", b"nofr")
    ]
    if any(column.size != shape[0] * shape[1] for column in columns):
        raise ValueError(f"it lacks some of its {shape[0]} pairs of {shape[1]} points")
    names = [json.loads(value) for value in entries[b"name"]]
    return names, np.stack(columns, axis=-1).reshape(*shape, 3)


def add_rdf(contents: Contents, path: Path) -> None:
    with reading(path):
        lines = lines_of(path)
        is_yaml = lines[0].startswith(b"%YAML")
        names, table = read_yaml_rdf(lines) if is_yaml else read_blocks(lines, 3)
    if not names:
        return
    pairs = np.array([" ".join(pair) for pair in names], dtype=str)
    contents.add_axis("pair", pairs, "1", "pair of types")
    contents.add_axis("r", table[0, :, 0], "angstrom", "distance")
    contents.add("rdf", "pair r", table[..., 1], "1", "radial distribution function")
    contents.add("neighbours", "pair r", table[..., 2], "1", "atoms of the second type within r")


def add_z_density(contents: Contents, path: Path) -> None:
    with reading(path):
        names, table = read_blocks(lines_of(path), 2)
        if len(names) != contents.variables["type"].values.size:
            raise ValueError(f"found {len(names)} types, which are not those of summary.json")
    contents.add_axis("z", table[0, :, 0], "angstrom", "height")
    contents.add("z_density", "type z", table[..., 1], "1/angstrom^3", "number density")
