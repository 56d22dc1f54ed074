"""A run's results and plots in one HTML page."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, RunError

if TYPE_CHECKING:
    from ..results import Run

__all__ = ["write_report"]


def write_report(
    run_or_folder: Run | str | os.PathLike[str], output: str | os.PathLike[str] | None = None
) -> Path:
    """Write the page to `output`, or to report.html in the run's folder, and return its path.

    Raises InputError if the run cannot be read or `output` is no place for the page, and RunError
    if writing it fails.
    """
    # Only now, so that the command can say which package is missing.
    from ..results import Run, load  # noqa: PLC0415
    from .compose import html_of  # noqa: PLC0415

    run = run_or_folder if isinstance(run_or_folder, Run) else load(run_or_folder)
    path = run.folder / "report.html" if output is None else Path(output).expanduser()
    try:
        _check_place(path)
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
        draft.touch()
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}; choose another place with --out"
        ) from error
    try:
        draft.write_text(html_of(run), encoding="utf-8", errors="replace")
        draft.replace(target)
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
    return path


def _check_place(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path}: found a folder, expected a file such as {path / 'report.html'}")
    # A slip of the hand must not replace STATIS or summary.json.
    if path.exists() and not (path.is_file() and path.suffix.lower() in {".html", ".htm"}):
        raise InputError(f"{path}: it exists, and a report replaces only an .html file")
