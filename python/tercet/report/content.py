"""What a report says, apart from how it looks. Every string here is plain text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    units: str = ""
    note: str = ""


@dataclass(frozen=True)
class Plot:
    """`draw` fills an empty figure."""

    title: str
    caption: str
    draw: Callable[[Figure], None]
    height: float = 3.5  # inches


@dataclass(frozen=True)
class Absent:
    """In place of a plot that the run has no data for. Options in `advice` have backquotes."""

    title: str
    advice: str


@dataclass(frozen=True)
class Table:
    """`numeric` columns are aligned for numbers, and `symbolic` ones may have subscripts."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: Sequence[int] = ()
    symbolic: Sequence[int] = ()
    folded: bool = False


Item = Plot | Absent | Table


@dataclass
class Report:
    kind: str
    title: str
    headlines: list[Headline]
    results: list[Item]
    rate: str
    extent: str = ""
    ending: str = ""  # why the run stopped, if it did not complete
    doubts: list[str] = field(default_factory=list)
