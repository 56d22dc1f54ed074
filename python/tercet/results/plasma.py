"""A run of `tercet plasma`."""

from __future__ import annotations

import json
from typing import Any

from ..errors import InputError
from .files import PinnedFile
from .hdf5 import read_netcdf
from .run import Contents, Estimate, Run
from .summary import number

# Results that are not named here are pure numbers. The values are keys of the summary's `units`.
DIMENSIONS = {
    "growth_rate": "rate",
    "frequency": "rate",
    "chi": "chi",
    "neoclassical_chi": "chi",
    "heat_flux": "heat_flux",
    "neoclassical_heat_flux": "heat_flux",
    "electron_heat_flux": "heat_flux",
    "particle_flux": "particle_flux",
    "power": "power",
    "radial_field": "radial_field",
}
REFERENCES = {"temperature": "T_ref", "density": "n_ref"}


def read_dataset(summary_file: PinnedFile, summary: dict[str, Any], name: str) -> Contents:
    file = PinnedFile(summary_file.path.parent, name)
    contents = read_netcdf(file)
    if json.loads(contents.attributes.get("inputs", "null")) != summary["inputs"]:
        raise InputError(
            f"{file.path}: its inputs are not those of summary.json; "
            "the two are from different runs"
        )
    return contents


def estimates_in(summary: dict[str, Any]) -> dict[str, Estimate]:
    """Under the names that a scan gives them."""
    units = REFERENCES | {name: summary["units"][key] for name, key in DIMENSIONS.items()}
    found = {}
    mode = summary.get("mode") or {}
    for name in ("residual", "growth_rate", "frequency"):
        if name in mode:
            error = number(mode[f"{name}_error"])
            found[name] = Estimate(number(mode[name]), error, units.get(name, "1"))
    for name, entry in (summary.get("transport") or summary.get("neoclassical") or {}).items():
        found[name] = Estimate(number(entry["mean"]), number(entry["error"]), units.get(name, "1"))
    for name, entry in (summary.get("power_balance") or {}).items():
        unit = "1" if name.endswith("imbalance") else units["power"]
        found[f"power_{name}"] = Estimate(number(entry["mean"]), number(entry["error"]), unit)
    return found


class PlasmaRun(Run):
    """`results` has the fits and averages over time.window, and is empty until that closes."""

    def __init__(self, file: PinnedFile, summary: dict[str, Any]) -> None:
        self.kind: str = summary["inputs"]["run"]
        self.doubts: list[str] = list(summary["doubts"])
        self.results = estimates_in(summary)
        super().__init__(file, summary, summary["status"])

    @property
    def growth_rate(self) -> Estimate:
        """Of a linear run's fastest mode, or of a zonal run's fit."""
        return self._result("growth_rate")

    @property
    def frequency(self) -> Estimate:
        """Of the same mode. It is positive in the ion diamagnetic direction."""
        return self._result("frequency")

    @property
    def residual(self) -> Estimate:
        """Of a zonal flow, over its first value."""
        return self._result("residual")

    @property
    def chi(self) -> Estimate:
        """The ions' heat diffusivity, in a turbulence or neoclassical run."""
        return self._result("chi")

    def _result(self, name: str) -> Estimate:
        if name in self.results:
            return self.results[name]
        if self.results:
            cause = f"a {self.kind} run gives {', '.join(self.results)}"
        else:
            cause = f"its time.window has not closed, and its status is {self.status}"
        raise InputError(f"{self.folder}: the run has no {name}: {cause}")

    def _read(self) -> Contents:
        return read_dataset(self._file, self.summary, "plasma.nc")

    def _describe(self) -> str:
        main = [n for n in ("residual", "growth_rate", "frequency", "chi") if n in self.results]
        reach = f"{self.kind}, to t = {self.arrays['time'][-1]:g}"
        return ", ".join([reach, *(f"{name} {self.results[name]}" for name in main)])
