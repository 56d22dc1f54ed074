"""The commands of the program `tercet`, as functions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, overload

from tercet._command import Listener, run_command
from tercet._engine_thread import engine_thread
from tercet.errors import InputError, RunError
from tercet.options import (
    MdOptions,
    PlasmaOptions,
    StrPath,
    TransportOptions,
    option_words,
    toml_text,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from tercet.results import MdRun, PlasmaRun, PlasmaScan, Run, TransportRun


def _run(start: list[str], source: StrPath, options: Mapping[str, Any], known: type) -> Run:
    from tercet.results import load  # noqa: PLC0415 (before the run, which it would waste)

    given = dict(options)
    listener = Listener(given.pop("verbose", False), given.pop("progress", None))
    words = option_words(given, known.__annotations__)
    run_command([*start, *words, "--", os.fsdecode(source)], listener)
    if listener.folder is None:
        raise InputError("the input asks for no run. " + "".join(listener.printed).strip())
    return load(listener.folder)


def transport(geometry: StrPath, **options: Unpack[TransportOptions]) -> TransportRun:
    """Follow electrons, positrons and photons through a GDML file, or run a TOML file of options.

    Bare numbers are MeV, mm and tesla:

        transport("calorimeter.gdml", particle="e-", energy="10 GeV",
                  position=(-220, 0, 0), direction=(1, 0, 0), events=100)

    The keywords are the options of `tercet transport --help`, listed in `TransportOptions`.
    """
    if engine_thread.lost_geant4:
        raise RunError(
            "this process was forked from one that has run transport, and Geant4 does not survive "
            "that; use multiprocessing's 'spawn' or 'forkserver'"
        )
    return cast("TransportRun", _run(["transport"], geometry, options, TransportOptions))


def md(folder: StrPath = ".", **options: Unpack[MdOptions]) -> MdRun:
    """Run the CONTROL, FIELD and CONFIG in a folder. The results go there, unless `out` is given.

        md("water", steps=1000, out="water-out")

    The keywords are the options of `tercet md --help`, listed in `MdOptions`.
    """
    return cast("MdRun", _run(["md"], folder, options, MdOptions))


@overload
def plasma(
    case: StrPath,
    *,
    set: Mapping[str, object] | None = None,
    scan: None = None,
    **options: Unpack[PlasmaOptions],
) -> PlasmaRun: ...


@overload
def plasma(
    case: StrPath,
    *,
    set: Mapping[str, object] | None = None,
    scan: Mapping[str, Iterable[object]],
    **options: Unpack[PlasmaOptions],
) -> PlasmaScan: ...


def plasma(
    case: StrPath,
    *,
    set: Mapping[str, object] | None = None,
    scan: Mapping[str, Iterable[object]] | None = None,
    **options: Unpack[PlasmaOptions],
) -> PlasmaRun | PlasmaScan:
    """Run a TOML case, with the keys in `set` replaced, and once for each point of `scan`.

        plasma("cyclone-linear.toml", set={"domain.n": 8}, scan={"profiles.R_over_LT": [6, 7, 8]})

    The other keywords are the options of `tercet plasma --help`, listed in `PlasmaOptions`.
    """
    start = ["plasma", *(f"--set={key}={toml_text(value)}" for key, value in (set or {}).items())]
    for key, values in (scan or {}).items():
        if isinstance(values, str):
            raise TypeError(f"scan: found {values!r} for {key}, expected a list of values")
        start.append(f"--scan={key}={','.join(map(toml_text, values))}")
    return cast("PlasmaRun | PlasmaScan", _run(start, case, options, PlasmaOptions))


def example(name: str, out: StrPath | None = None) -> Path:
    """Copy an example into the folder `out`, by default `name`, and return that."""
    folder = Path(name if out is None else out)
    run_command(["example", f"--out={folder}", "--", name], Listener())
    return folder


def info() -> str:
    """What this build has, what it finds on this machine, and what to do about anything missing."""
    return "".join(run_command(["info"], Listener()).printed)
