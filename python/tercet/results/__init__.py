"""Reads the results of a run into NumPy arrays."""

from .configuration import Configuration
from .hits import Hits
from .loading import load
from .md import MdRun
from .plasma import PlasmaRun
from .run import Estimate, Run
from .scan import PlasmaScan
from .trajectory import Trajectory
from .transport import TransportRun

__all__ = [
    "Configuration",
    "Estimate",
    "Hits",
    "MdRun",
    "PlasmaRun",
    "PlasmaScan",
    "Run",
    "Trajectory",
    "TransportRun",
    "load",
]
