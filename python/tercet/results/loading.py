"""From a folder to the right kind of run."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import PinnedFile, backups_in, reading
from .md import MdRun
from .plasma import PlasmaRun
from .run import Run
from .scan import PlasmaScan
from .summary import read_summary
from .transport import TransportRun

ENGINES: dict[str, Callable[[PinnedFile, dict[str, Any]], Run]] = {
    "transport": TransportRun,
    "md": MdRun,
    "plasma": PlasmaRun,
}
ATTEMPTS = 3


def load(folder: str | os.PathLike[str]) -> Run:
    """Read a run from its folder, or from the path of its summary.json.

    Raises InputError if there is no run, or if its files are damaged or too new.
    """
    path = find_summary(Path(folder))
    # A plasma run replaces its files as it goes, perhaps between the reading of two of them.
    for _ in range(ATTEMPTS):
        file = PinnedFile(path.parent, path.name)
        try:
            run = read_run(file)
        except InputError:
            if file.is_in_place():
                raise
        else:
            if file.is_in_place():
                return run
    raise InputError(f"{path}: it keeps changing while it is read; wait for the run to end")


def find_summary(given: Path) -> Path:
    with reading(given):
        path = given.expanduser().resolve()
        if path.is_file():
            if path.suffix != ".json":
                raise InputError(
                    f"{given}: found a file, expected a run's folder or its summary.json"
                )
            return path
        if not path.is_dir():
            raise InputError(f"{given}: there is no such folder")
        if (path / "summary.json").is_file():
            return path / "summary.json"
        near = [*backups_in(path), *(p.parent for p in sorted(path.glob("*/summary.json")))]
        runs = [run.name for run in near if (run / "summary.json").is_file()]
        if (path / "checkpoint.h5").exists() or (path / "OUTPUT").exists():
            cause = "its run is still going, or stopped before it wrote one"
        else:
            cause = "expected the folder that a run wrote its results to"
    hint = f". There is a run in {given / runs[0]}" if runs else ""
    raise InputError(f"{given}: it has no summary.json; {cause}{hint}")


def read_run(file: PinnedFile) -> Run:
    summary = read_summary(file)
    with reading(file.path):
        if summary["engine"] not in ENGINES:
            raise InputError(
                f"{file.path}: found the engine {summary['engine']!r}, "
                f"expected one of {', '.join(ENGINES)}"
            )
        kind = PlasmaScan if "scan" in summary else ENGINES[summary["engine"]]
        return kind(file, summary)
