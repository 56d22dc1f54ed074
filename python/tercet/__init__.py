"""Particle transport, molecular dynamics and gyrokinetics, on a GPU or on CPU cores.

    folder = tercet.example("water")
    run = tercet.md(folder, steps=200, out="water-out")
    run.dataset.temperature.plot()

`transport`, `md` and `plasma` run an engine, `load` reads a finished run, `write_report` draws it,
and `tercet.ase` has a calculator.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from tercet.engines import example, info, md, plasma, transport
from tercet.errors import InputError, RunError, TercetError, TercetWarning

if TYPE_CHECKING:
    from tercet.report import write_report
    from tercet.results import MdRun, PlasmaRun, PlasmaScan, Run, TransportRun, load

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "MdRun",
    "PlasmaRun",
    "PlasmaScan",
    "Run",
    "RunError",
    "TercetError",
    "TercetWarning",
    "TransportRun",
    "example",
    "info",
    "load",
    "md",
    "plasma",
    "transport",
    "write_report",
]

if not TYPE_CHECKING:
    # On first use, so that `tercet report` can say which package is missing.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'tercet' has no attribute {name!r}")
        home = "tercet.report" if name == "write_report" else "tercet.results"
        return getattr(import_module(home), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
