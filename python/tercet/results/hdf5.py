"""HDF5 files, and the netCDF-4 that the plasma writes in them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np

from .files import PinnedFile
from .run import Array, Contents, Variable
from .summary import check_schema

BOOKKEEPING = {"CLASS", "NAME", "DIMENSION_LIST", "REFERENCE_LIST", "coordinates"}


@contextmanager
def open_hdf5(file: PinnedFile) -> Iterator[h5py.File]:
    with file.open() as stream, h5py.File(stream, "r") as root:
        if "schema" in root.attrs:
            attributes = attributes_of(root)
            check_schema(file.path, attributes["schema"], attributes.get("version"))
        yield root


def values_of(data: h5py.Dataset) -> Array:
    if h5py.check_string_dtype(data.dtype):
        return np.array(data.asstr("utf-8", "replace")[()], dtype=str)
    return np.asarray(data[()])


def attributes_of(item: h5py.HLObject) -> dict[str, Any]:
    def plain(value: object) -> object:
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        return value.item() if isinstance(value, np.generic) else value

    return {key: plain(item.attrs[key]) for key in item.attrs if key not in BOOKKEEPING}


def read_netcdf(file: PinnedFile) -> Contents:
    """A dimension is an HDF5 scale, and a variable lists its other coordinates by name."""
    with open_hdf5(file) as root:
        contents = Contents(attributes=attributes_of(root))
        names = {data.id: name for name, data in root.items()}
        for name, data in root.items():
            if data.is_scale:
                contents.coordinates.add(name)
            axes = (name,) if data.is_scale else tuple(names[axis[0].id] for axis in data.dims)
            contents.variables[name] = Variable(axes, values_of(data), attributes_of(data))
            contents.coordinates.update(data.attrs.get("coordinates", "").split())
    return contents
