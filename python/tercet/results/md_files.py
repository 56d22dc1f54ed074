"""Finds the files of an MD run. CONTROL may rename them, and summary.json does not say how."""

from __future__ import annotations

import codecs
import os
import re
import warnings
from pathlib import Path
from typing import Any

from ..errors import InputError, TercetWarning

DEFAULT_NAMES = {
    "statis": "STATIS",
    "history": "HISTORY",
    "revcon": "REVCON",
    "rdf": "RDFDAT",
    "zdensity": "ZDNDAT",
}
DISCARDED = {"NONE", "NUL", "/dev/null"}
HEAD_BYTES = 4096
OLD_RENAMING = re.compile(r"\s*io[\s,]+(\w+)[\s,]+([^\s,]+)", re.IGNORECASE)
NEW_RENAMING = re.compile(r"\s*io_file_(\w+)[\s,]+([^#!]*[^#!\s])", re.IGNORECASE)


def names_in_control(path: Path) -> dict[str, str]:
    try:
        data = path.read_bytes()
    except OSError:
        return {}
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    lines = map(os.fsdecode, data.splitlines()[1:])
    found = (OLD_RENAMING.match(line) or NEW_RENAMING.match(line) for line in lines)
    return {match[1].lower(): match[2] for match in found if match}


class MdFiles:
    """CONTROL may be gone or edited by now, so a file also has to begin as this run's would."""

    def __init__(self, summary_path: Path, summary: dict[str, Any]) -> None:
        self._folder = summary_path.parent
        self._summary = summary
        self._inputs = [Path(file) for file in summary["inputs"]["files"]]
        given = self._inputs[0]
        # Unlike Path's, this test also says no to a folder that only the run's owner may enter.
        control = next(filter(os.path.isfile, (given, self._folder / given.name)), None)
        self._names = names_in_control(control) if control else {}
        self._is_sure = control is not None and (
            control.stat().st_mtime <= summary_path.stat().st_mtime
        )
        # Without --out, paths in CONTROL start at the folder that was run, which holds the inputs.
        revcon_folder = Path(self._names.get("revcon", "REVCON")).parent
        homes = (file.parent for file in self._inputs)
        self._home = next((h for h in homes if (h / revcon_folder).resolve() == self._folder), None)

    def is_discarded(self, kind: str) -> bool:
        return self._names.get(kind) in DISCARDED

    def usual_path(self, kind: str) -> Path:
        return self._folder / Path(self._names.get(kind, DEFAULT_NAMES[kind])).name

    def find(self, kind: str) -> Path | None:
        """If no file begins rightly, one with the right name, for its reader to find fault with."""
        if self.is_discarded(kind):
            return None
        named = [self.usual_path(kind), self._folder / DEFAULT_NAMES[kind]]
        if self._home:
            named.insert(0, self._home / self._names.get(kind, DEFAULT_NAMES[kind]))
        named = [path for path in named if path.is_file()]
        if named:
            return next((path for path in named if self._fits(kind, path)), named[0])
        return None if self._is_sure else self._recognise(kind)

    def _recognise(self, kind: str) -> Path | None:
        inputs = {file.name for file in self._inputs}
        others = (p for p in sorted(self._folder.iterdir()) if p.is_file() and p.name not in inputs)
        fitting = [p for p in others if not p.name.startswith(".") and self._fits(kind, p)]
        if len(fitting) > 1:
            raise InputError(
                f"{self._folder}: each of {', '.join(path.name for path in fitting)} could be the "
                f"run's {DEFAULT_NAMES[kind]}, and its CONTROL no longer says which; "
                f"name the right one {DEFAULT_NAMES[kind]}"
            )
        if not fitting:
            return None
        warnings.warn(
            f"{fitting[0]} is taken for the run's {DEFAULT_NAMES[kind]}, going by its layout: "
            "its CONTROL has been changed or removed",
            TercetWarning,
            stacklevel=1,
        )
        return fitting[0]

    def _fits(self, kind: str, path: Path) -> bool:
        try:
            with path.open("rb") as stream:
                head = stream.read(HEAD_BYTES)
        except OSError:
            return False
        return re.match(self._pattern(kind), head) is not None

    def _pattern(self, kind: str) -> bytes:
        inputs = self._summary["inputs"]
        atoms = inputs["system"]["atoms"]
        key = inputs["schedule"].get("trajectory", {}).get("key", 0)
        counts = r".*\n +\d+ +\d+\n"
        return {
            "statis": r"(%YAML.*\n---\n)?.*\n(?i:energy units)",
            "history": rf".*\n +{key} +\d+ +{atoms} +\d+ +\d+\n",
            "revcon": rf".*\n +2 +\d+ +{atoms} +\d+ +\S+E\S+ +\S+E\S+\n",
            "rdf": rf"%YAML.*\n---\n.*\nnpairs:|{counts}\S+ +\S+ *\n",
            "zdensity": rf"{counts}\S+ *\n",
        }[kind].encode()
