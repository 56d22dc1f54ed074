"""What is common to the programs that are timed."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


class RunError(Exception):
    """One program failed on one system. The other runs go on."""


@dataclass(frozen=True)
class Timing:
    """A peer's run."""

    program: str  # with its version
    precision: str
    ms_per_step: float
    drift: float | None  # in kJ/mol per atom and ns
    setting: str


def output_of(command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    except OSError as error:
        raise RunError(f"cannot start {command[0]}: {error}") from error
    if done.returncode != 0:
        raise RunError(f"{' '.join(command)} failed:\n{done.stdout[-1500:]}")
    return done.stdout
