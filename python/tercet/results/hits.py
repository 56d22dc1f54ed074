"""hits.h5."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..errors import InputError
from .files import PinnedFile
from .hdf5 import attributes_of, open_hdf5, values_of
from .run import Array


class Hits(Mapping[str, Array]):
    """A column of the hits by its name. Each is read from the file whenever it is asked for."""

    def __init__(self, file: PinnedFile, count: int) -> None:
        self._file = file
        self.count = count
        with open_hdf5(file) as root:
            self.kind: str = attributes_of(root)["kind"]
            self.units: dict[str, str] = {
                name: attributes_of(column)["units"] for name, column in root["hits"].items()
            }
            numbers, names = (values_of(root["volumes"][key]) for key in ("volume", "name"))
            found = len(root["hits/event"])
        self.volumes: dict[int, str] = dict(zip(numbers.tolist(), names.tolist(), strict=True))
        if found != count:
            raise InputError(
                f"{file.path}: found {found} hits, expected the {count} of summary.json; "
                "the two are from different runs"
            )

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(name)
        with open_hdf5(self._file) as root:
            return values_of(root["hits"][name])

    def __contains__(self, name: object) -> bool:
        return name in self.units

    def __iter__(self) -> Iterator[str]:
        return iter(self.units)

    def __len__(self) -> int:
        return len(self.units)

    def __repr__(self) -> str:
        return f"<Hits: {self.count} {self.kind} with {', '.join(self)}>"
