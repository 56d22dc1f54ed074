"""A run of `tercet md`."""

from __future__ import annotations

import warnings
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, TercetWarning
from .configuration import Configuration, read_revcon
from .distributions import add_rdf, add_z_density
from .files import GrowingFile, PinnedFile
from .md_files import MdFiles
from .run import Contents, Run
from .statis import add_statis, last_step_due
from .summary import number
from .trajectory import Trajectory, line_bytes


class MdRun(Run):
    """`final` has the last step's values, and `averages` their means after equilibration."""

    def __init__(self, file: PinnedFile, summary: dict[str, Any]) -> None:
        results, inputs = summary["results"], summary["inputs"]
        self.atoms: int = inputs["system"]["atoms"]
        self.types: list[str] = [entry["name"] for entry in inputs["system"]["types"]]
        self.final: dict[str, float] = {
            name: number(value)
            for name, value in results["final"].items()
            if not isinstance(value, list)
        }
        self.averages: dict[str, float] = {
            name: number(value["mean"])
            for name, value in (results["averages"] or {}).items()
            if name in self.final and isinstance(value, dict)
        }
        self._files = MdFiles(file.path, summary)
        revcon = self._files.find("revcon")
        self._revcon = PinnedFile(revcon.parent, revcon.name) if revcon else None
        frames = inputs["schedule"].get("trajectory")
        history = self._files.find("history") if frames else None
        self._history = GrowingFile(history, 2 * line_bytes(frames["key"])) if history else None
        super().__init__(file, summary, summary["ending"]["reason"])

    @cached_property
    def configuration(self) -> Configuration:
        """The atoms at the end, from REVCON. After a blow-up, those of the last good step."""
        if self._revcon is None:
            raise self._missing("revcon")
        found, step = read_revcon(self._revcon), self._last_step()
        if len(found.names) != self.atoms or step not in {None, found.step}:
            raise InputError(
                f"{self._revcon.path}: found {len(found.names)} atoms at step {found.step}, "
                f"expected the {self.atoms} at step {self.final['step']:.0f} of summary.json; "
                "it is from another run, or from a resumed one that has not ended"
            )
        return found

    @cached_property
    def trajectory(self) -> Trajectory:
        """The frames of HISTORY."""
        if "trajectory" not in self.summary["inputs"]["schedule"]:
            raise InputError(
                f"{self.folder}: the run has no trajectory; `traj_calculate on` in CONTROL, or "
                "`trajectory` in the old style, writes one"
            )
        if self._history is None:
            raise self._missing("history")
        frames = Trajectory(self._history, self.types, self._last_step())
        if frames.atoms != self.atoms:
            raise InputError(
                f"{self._history.path}: found {frames.atoms} atoms, expected the {self.atoms} of "
                "summary.json; the two are from different runs"
            )
        return frames

    def _last_step(self) -> int | None:
        # The last good step before a blow-up may be later than the last that was measured.
        return None if self.status == "blow_up" else int(self.final["step"])

    def _missing(self, kind: str) -> InputError:
        if self._files.is_discarded(kind):
            return InputError(f"{self.folder}: CONTROL has the run discard its {kind.upper()}")
        return InputError(f"{self._files.usual_path(kind)}: the file is missing")

    def _read(self) -> Contents:
        summary, schedule = self.summary, self.summary["inputs"]["schedule"]
        title = summary["inputs"]["titles"]["control"]
        contents = Contents(attributes={"title": title, "version": summary["version"]})
        contents.add_axis("type", np.array(self.types, dtype=str), "1", "type of atom")
        if statis := self._find_statis():
            add_statis(contents, statis, summary)
        # A run that ends before its first sample of a distribution writes no file for it.
        for kind, add in (("rdf", add_rdf), ("zdensity", add_z_density)):
            if schedule.get(kind, {}).get("print") and (path := self._files.find(kind)):
                add(contents, path)
        if defects := summary["results"].get("defects"):
            contents.add_axis("defect_time", np.array(defects["time"], dtype=float), "ps", "time")
            for name, counts in defects.items():
                if name not in {"reference", "step", "time"}:
                    values = np.array(counts, dtype=np.int64)
                    contents.add(name, "defect_time", values, "1", name.replace("_", " "))
        return contents

    def _find_statis(self) -> Path | None:
        is_due = last_step_due(self.summary) is not None
        if not is_due and self.summary["inputs"]["schedule"]["statis_interval"] == 0:
            return None
        path = self._files.find("statis")
        if path is None and is_due and not self._files.is_discarded("statis"):
            message = f"{self._missing('statis')}, so the run has no arrays against time"
            warnings.warn(message, TercetWarning, stacklevel=1)
        return path

    def _describe(self) -> str:
        final = self.final
        return (
            f"{self.atoms} atoms at step {final['step']:.0f}, {final['time']:g} ps, "
            f"{final['temperature']:.5g} K, potential energy {final['potential_energy']:.8g} "
            f"{self.summary['units']['energy']}"
        )
