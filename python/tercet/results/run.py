"""What the runs of all engines have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from .files import PinnedFile

if TYPE_CHECKING:
    import xarray

Array = NDArray[Any]


@dataclass(frozen=True)
class Estimate:
    """A result with its error."""

    mean: float
    error: float
    units: str

    def __float__(self) -> float:
        return self.mean

    def __str__(self) -> str:
        units = "" if self.units == "1" else f" {self.units}"
        return f"{self.mean:.6g} ± {self.error:.2g}{units}"


@dataclass(frozen=True)
class Variable:
    dimensions: tuple[str, ...]
    values: Array
    attributes: dict[str, Any]


@dataclass
class Contents:
    """A run's arrays with their labels, from which xarray can make a Dataset."""

    variables: dict[str, Variable] = field(default_factory=dict)
    coordinates: set[str] = field(default_factory=set)
    attributes: dict[str, Any] = field(default_factory=dict)

    def add(self, name: str, dimensions: str, values: Array, units: str, long_name: str) -> None:
        """`dimensions` are separated by spaces."""
        labels = {"units": units, "long_name": long_name}
        self.variables[name] = Variable(tuple(dimensions.split()), values, labels)

    def add_axis(self, name: str, values: Array, units: str, long_name: str) -> None:
        self.add(name, name, values, units, long_name)
        self.coordinates.add(name)


class Run(ABC):
    """The results of one run, as `load` gives them.

    `summary` and `arrays` are read at once, and large files when they are asked for.
    """

    def __init__(self, file: PinnedFile, summary: dict[str, Any], status: str) -> None:
        self._file = file
        self.status = status  # "completed", or the engine's word for what stopped it
        self.summary = summary
        self.engine: str = summary["engine"]
        self.warnings: list[str] = list(summary["warnings"])
        self.written = datetime.fromtimestamp(file.modified).astimezone()
        self._contents = self._read()
        variables = self._contents.variables.items()
        self.arrays: Mapping[str, Array] = {name: one.values for name, one in variables}
        self.units: Mapping[str, str] = {name: one.attributes["units"] for name, one in variables}
        self._outline = self._describe()

    @abstractmethod
    def _read(self) -> Contents: ...

    @abstractmethod
    def _describe(self) -> str: ...

    @property
    def folder(self) -> Path:
        """Where the run's files are. If a later run has moved them, that is their backup."""
        return (self._file.locate() or self._file.path).parent

    def dimensions(self, name: str) -> tuple[str, ...]:
        """The names of the axes of `arrays[name]`."""
        return self._contents.variables[name].dimensions

    @cached_property
    def dataset(self) -> xarray.Dataset:
        """The arrays with their dimensions, coordinates and units. It needs xarray."""
        try:
            import xarray  # noqa: PLC0415
        except ImportError as error:
            raise ImportError(
                "Run.dataset needs xarray: pip install xarray, or use Run.arrays", name="xarray"
            ) from error
        contents = self._contents
        labelled = {
            name: (one.dimensions, one.values, one.attributes)
            for name, one in contents.variables.items()
        }
        dataset = xarray.Dataset(labelled, attrs=contents.attributes)
        return dataset.set_coords(sorted(contents.coordinates))

    def __repr__(self) -> str:
        ending = "" if self.status == "completed" else f" ({self.status})"
        return f"<{type(self).__name__} in {self.folder}{ending}: {self._outline}>"
