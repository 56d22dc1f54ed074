"""The keyword arguments of the engines. Each is the command's option of the same name."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Literal, TypedDict, Union

StrPath = Union[str, "os.PathLike[str]"]
Quantity = Union[float, str]
"""A number in the option's own unit, or a text such as "10 GeV"."""
Vector = Union[Iterable[Quantity], str]
Device = Literal["auto", "cpu", "gpu"]
Precision = Literal["mixed", "double"]
Dialect = Literal["modern", "classic"]


class CommonOptions(TypedDict, total=False):
    out: StrPath | None
    device: Device
    threads: int
    profile: bool
    trace: StrPath
    trace_steps: Iterable[int]
    trace_limit: Quantity
    no_tuning: bool
    parameters: Mapping[str, object]
    resume: bool
    checkpoint_every: Quantity
    time_limit: Quantity
    # These two are Python's own.
    verbose: bool
    progress: Callable[[int, int], object] | None


class TransportOptions(CommonOptions, total=False):
    particle: Literal["e-", "e+", "gamma"]
    energy: Quantity
    position: Vector
    direction: Vector
    primaries: StrPath
    events: int
    field: Vector
    field_map: StrPath
    hits: Literal["cells", "steps"]
    sensitive: Iterable[str] | str
    time_bins: Vector
    birks: Quantity | Mapping[str, Quantity]
    hits_format: Literal["hdf5", "root"]
    cut: Quantity
    seed: int
    depth: Vector
    max_substeps: int
    woodcock: Literal["auto", "off"]
    track_order: Literal["none", "type", "material", "volume", "energy"]
    queue_size: int


class MdOptions(CommonOptions, total=False):
    steps: int
    precision: Precision
    dialect: Dialect
    skin: float
    control: StrPath
    output: StrPath


class PlasmaOptions(CommonOptions, total=False):
    precision: Precision
    start_from: StrPath
    keep_checkpoints: bool


def plain(value: object) -> object:
    """NumPy's values, paths and ranges as Python's numbers, strings and lists."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (bool, str)):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return [f"{key}={option_text(item)}" for key, item in value.items()]
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    raise TypeError(f"found {value!r}, expected a number, a string, a path or a list of them")


def option_text(value: object) -> str:
    value = plain(value)
    return ",".join(map(option_text, value)) if isinstance(value, list) else str(value)


def toml_text(value: object) -> str:
    return json.dumps(plain(value), ensure_ascii=False, separators=(",", ":"))


def option_words(options: Mapping[str, object], known: Iterable[str]) -> list[str]:
    """An option of None is left out."""
    names = sorted(known)
    words = []
    for name, given in options.items():
        if name not in names:
            raise TypeError(f"found the keyword {name!r}, expected one of {', '.join(names)}")
        value = None if given is None else plain(given)
        if value is None or value is False or value == []:
            continue
        flag = "--" + name.replace("_", "-")
        words.append(flag if value is True else f"{flag}={option_text(value)}")
    return words
