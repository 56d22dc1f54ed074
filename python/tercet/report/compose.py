"""Puts an engine's own results together with what every report has."""

from __future__ import annotations

import json
from collections.abc import Iterator

from ..results import MdRun, PlasmaRun, PlasmaScan, Run, TransportRun
from ..results.files import reading
from . import text
from .content import Item, Report, Table
from .instruments import profile_items, tuning_items
from .md import md_report
from .page import page
from .plasma import plasma_report
from .scan import scan_report
from .transport import transport_report

MOST_INPUTS = 1000


def report_of(run: Run) -> Report:
    if isinstance(run, TransportRun):
        return transport_report(run)
    if isinstance(run, MdRun):
        return md_report(run)
    if isinstance(run, PlasmaRun):
        return plasma_report(run)
    if isinstance(run, PlasmaScan):
        return scan_report(run)
    raise TypeError(f"there is no report for a {type(run).__name__}")


def flattened(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from flattened(part, f"{key}.{name}" if key else name)
    elif isinstance(value, list) and any(isinstance(part, (dict, str)) for part in value):
        for place, part in enumerate(value):
            yield from flattened(part, f"{key}[{place}]")
    elif value is not None:
        yield key, value if isinstance(value, str) else json.dumps(value)


def about(run: Run) -> list[Item]:
    summary = run.summary
    timings = (f"{name} {text.number(value, 3)} s" for name, value in summary["timings"].items())
    versions = [f"Tercet {summary['version']}"]
    if "geant4_version" in summary:
        versions.append(f"Geant4 {summary['geant4_version']}")
    facts = [("Folder", str(run.folder)), ("Version", ", ".join(versions))]
    facts.append(("Time", ", ".join(timings)))
    if "precision" in summary:
        facts.append(("Precision", summary["precision"]))
    if origin := summary.get("started_from"):
        facts += flattened(origin, "started_from")
    inputs = list(flattened(summary["inputs"]))
    if len(inputs) > MOST_INPUTS:
        inputs[MOST_INPUTS:] = [("…", f"summary.json has {len(inputs) - MOST_INPUTS:,} more")]
    units = list(flattened(summary.get("units", {})))
    return [
        Table("The run", (), facts),
        Table("Inputs, as they were understood", (), inputs),
        *([Table("Their units", (), units, folded=True)] if units else []),
    ]


def html_of(run: Run) -> str:
    with reading(run.folder / "summary.json"):
        report = report_of(run)
        device = run.summary["device"]
        ranks = text.counted(device["ranks"], "rank") if device["ranks"] > 1 else ""
        facts = [
            report.extent,
            device["name"],
            ranks,
            report.rate,
            f"{run.written:%Y-%m-%d %H:%M %Z}",
        ]
        sections = {
            "Results": report.results,
            "Speed": [*profile_items(run), *tuning_items(run)],
            "Inputs": about(run),
        }
    return page(report, facts, [w for w in run.warnings if w not in report.doubts], sections)
