"""A run of `tercet plasma --scan`."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..errors import InputError
from .files import PinnedFile, reading
from .plasma import PlasmaRun, read_dataset
from .run import Contents, Run
from .summary import read_summary


class PlasmaScan(Run):
    """`keys` has the values of each scanned key, and `arrays` the results on their grid."""

    def __init__(self, file: PinnedFile, summary: dict[str, Any]) -> None:
        self.kind: str = summary["inputs"]["run"]
        self.keys: dict[str, list[Any]] = dict(summary["scan"]["keys"])
        folder = file.path.parent
        names = {f"{point['folder']}/summary.json" for point in summary["points"]}
        self._points = {n: PinnedFile(folder, n) for n in names if (folder / n).is_file()}
        super().__init__(file, summary, summary["status"])

    def point(self, **values: object) -> PlasmaRun:
        """One point's own run. Keys have `_` for their dot: `point(profiles_R_over_LT=7)`."""
        for point in self.summary["points"]:
            if {key.replace(".", "_"): value for key, value in point["values"].items()} == values:
                return self._load_point(point["folder"])
        offered = "; ".join(f"{key.replace('.', '_')} in {of}" for key, of in self.keys.items())
        raise InputError(f"{self.folder}: the scan has no point {values}; expected {offered}")

    def _load_point(self, folder: str) -> PlasmaRun:
        pinned = self._points.get(f"{folder}/summary.json")
        if pinned is None:
            raise InputError(f"{self.folder / folder}: the point has not run, or has been removed")
        path = pinned.locate()
        if path is None:
            raise pinned.gone()
        file = PinnedFile(path.parent, path.name)
        with reading(path):
            return PlasmaRun(file, read_summary(file))

    def _read(self) -> Contents:
        return read_dataset(self._file, self.summary, "scan.nc")

    def _describe(self) -> str:
        converged = self.arrays["converged"]
        return (
            f"{self.kind}, over {' and '.join(self.keys)}, "
            f"{np.count_nonzero(converged)} of {converged.size} converged"
        )
