"""summary.json."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import PinnedFile

SCHEMA = 1


def read_summary(file: PinnedFile) -> dict[str, Any]:
    with file.open() as stream:
        summary = json.load(stream)
    if not isinstance(summary, dict) or not {"schema", "engine"} <= summary.keys():
        raise InputError(f"{file.path}: found no schema and engine, expected a summary of a run")
    check_schema(file.path, summary["schema"], summary.get("version"))
    return summary


def check_schema(path: Path, schema: object, version: object) -> None:
    if isinstance(schema, int) and schema > SCHEMA:
        raise InputError(
            f"{path}: found schema {schema}, from Tercet {version}, and this version reads up to "
            f"schema {SCHEMA}; update Tercet"
        )
    if schema != SCHEMA:
        raise InputError(f"{path}: found the schema {schema!r}, expected {SCHEMA}")


def number(value: float | None) -> float:
    """JSON has null in place of a number that is not finite."""
    return math.nan if value is None else float(value)
