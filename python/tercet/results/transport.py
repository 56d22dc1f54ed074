"""A run of `tercet transport`."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from .files import PinnedFile
from .hdf5 import attributes_of, open_hdf5, values_of
from .hits import Hits
from .run import Contents, Estimate, Run
from .summary import number

EVENT_COLUMNS = {
    "deposit": "deposited energy",
    "escaped": "kinetic energy that left the world",
    "killed": "kinetic energy in killed tracks",
    "positrons_lost": "positrons that escaped or were killed",
    "exit_angle": "exit angle of the primary",
    "number": "number of the event in the file of primaries",
    "primary_energy": "kinetic energy of the primaries",
}
# The group in the file, its axis here, the data set of its values, and what those are.
HISTOGRAMS = (
    ("depth", "depth", "deposit", "deposit per event in the bin"),
    ("exit_angle", "angle", "fraction", "share of all events in the bin"),
)


def energy(entry: dict[str, Any]) -> Estimate:
    return Estimate(number(entry["mean"]), number(entry["error"]), "MeV")


class TransportRun(Run):
    """Energies are means in MeV per event, with their standard errors."""

    def __init__(self, file: PinnedFile, summary: dict[str, Any]) -> None:
        self.events: int = summary["events"]
        self.deposit = energy(summary["deposit"])
        self.escaped = energy(summary["escaped"])
        self.killed = energy(summary["killed"])
        self.volumes = {name: energy(entry) for name, entry in summary["volumes"].items()}
        self.materials = {name: energy(entry) for name, entry in summary["materials"].items()}
        hits = file.path.parent / summary["hits"]["file"] if "hits" in summary else None
        self._hits = PinnedFile(hits.parent, hits.name) if hits and hits.is_file() else None
        # A run that is stopped writes no summary.
        super().__init__(file, summary, "completed")

    @cached_property
    def hits(self) -> Hits:
        """The columns of hits.h5."""
        if "hits" not in self.summary:
            raise InputError(f"{self.folder}: the run has no hits; --hits cells records them")
        path = self.folder / self.summary["hits"]["file"]
        if self._hits is None:
            raise InputError(f"{path}: the file is missing")
        if path.suffix == ".root":
            raise InputError(
                f"{path}: these hits are in ROOT's format; read them with "
                f"uproot.open({str(path)!r})['hits'], or run with --hits-format hdf5"
            )
        return Hits(self._hits, self.summary["hits"]["count"])

    def _read(self) -> Contents:
        contents = self._read_arrays(PinnedFile(self._file.path.parent, "transport.h5"))
        for axis, estimates in (("volume", self.volumes), ("material", self.materials)):
            contents.add_axis(axis, np.array(list(estimates), dtype=str), "1", axis)
            means = np.array([one.mean for one in estimates.values()])
            errors = np.array([one.error for one in estimates.values()])
            contents.add(f"{axis}_deposit", axis, means, "MeV", "deposit per event")
            contents.add(f"{axis}_error", axis, errors, "MeV", "error of the deposit per event")
        return contents

    def _read_arrays(self, file: PinnedFile) -> Contents:
        with open_hdf5(file) as root:
            contents = Contents(attributes=attributes_of(root) | attributes_of(root["depth"]))
            for name, data in root["events"].items():
                units = attributes_of(data)["units"]
                contents.add(name, "event", values_of(data), units, EVENT_COLUMNS.get(name, name))
            for group, axis, name, meaning in HISTOGRAMS:
                if group not in root:
                    continue
                edges = values_of(root[group]["edges"])
                units, label = attributes_of(root[group]["edges"])["units"], group.replace("_", " ")
                contents.add_axis(axis, (edges[:-1] + edges[1:]) / 2, units, label)
                contents.add_axis(f"{axis}_edges", edges, units, f"{label} at the bins' edges")
                for key, text in ((name, meaning), ("error", f"error of the {meaning}")):
                    data = root[group][key]
                    units = attributes_of(data)["units"]
                    contents.add(f"{axis}_{key}", axis, values_of(data), units, text)
            deposits = contents.variables["deposit"].values
            if deposits.size != self.events or not math.isclose(
                deposits.mean(), self.deposit.mean, rel_tol=1e-6
            ):
                raise InputError(
                    f"{file.path}: found {deposits.size} events with a mean deposit of "
                    f"{deposits.mean():.8g} MeV, expected the {self.events} and "
                    f"{self.deposit.mean:.8g} MeV of summary.json; the two are from different runs"
                )
        return contents

    def _describe(self) -> str:
        return f"{self.events} events, deposit {self.deposit}"
