"""What the tests of transport's ranks and checkpoints share."""

import json
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import uproot
from command import command_line
from launch import errors_in, mpirun
from transport_files import CALORIMETER, NO_GUN, Table, TransportTest, listing, photons

# What says how a run went, and not what it found.
CIRCUMSTANCES = ("timings", "rate", "device", "tuning")
SHOWER = {"energy": 50, "position": "-220,0,0", "field": "0,0,1", "threads": 1}
CELLS = {"hits": "cells", "sensitive": "gap", "time_bins": "3,0.1ns"}
STEPS = {"hits": "steps", "sensitive": "gap"}


def shower(out: Any, ranks: int = 0, **options: Any) -> list[Any]:
    line = command_line(CALORIMETER, out=out, **SHOWER | options)
    return [*mpirun(ranks), *line] if ranks else list(line)


def hdf5_contents(file: Path) -> Table:
    found: Table = {}

    def note(name: str, item: Any) -> None:
        found.update({f"{name}@{key}": np.asarray(value) for key, value in item.attrs.items()})
        if isinstance(item, h5py.Dataset):
            found[name] = item[:]

    with h5py.File(file) as opened:
        note("", opened)
        opened.visititems(note)
    return found


def root_contents(file: Path) -> Table:
    with uproot.open(file) as opened:
        return {
            f"{tree}/{name}": values
            for tree in opened.keys(cycle=False)
            for name, values in opened[tree].arrays(library="np").items()
        }


def outputs(folder: Path) -> Table:
    """Every result in the folder, as its bits."""
    found: Table = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    for key in CIRCUMSTANCES:
        del found[key]
    del found["inputs"]["queue_size"]
    for file in [folder / "transport.h5", *folder.glob("hits.*")]:
        contents = root_contents(file) if file.suffix == ".root" else hdf5_contents(file)
        for name, values in contents.items():
            bits = values.tolist() if values.dtype == object else values.tobytes()
            found[f"{file.name}:{name}"] = (values.dtype, bits)
    return found


def files_in(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


class RunsTest(TransportTest):
    def event_file(self, events: int, name: str = "in.hepmc") -> Table:
        """Some events are empty, and some take many batches. The second is the largest."""
        sizes = [0, 150, 1, 0, 0, 40, 3, 90, 0]
        text = listing(photons(7 + i, [30] * sizes[i % len(sizes)]) for i in range(events))
        return NO_GUN | {"primaries": self.write(name, text)}

    def succeed(self, line: list[Any]) -> str:
        done = self.run_line(line)
        self.assertEqual(done.returncode, 0, done.stderr)
        return str(done.stderr)

    def assert_one_error(self, status: int, stderr: str, expected: int, *words: str) -> None:
        self.assertEqual((status, len(errors_in(stderr))), (expected, 1), stderr)
        for word in words:
            self.assertIn(word, errors_in(stderr)[0])

    def assert_fails(self, line: list[Any], status: int, *words: str) -> None:
        done = self.run_line(line)
        self.assert_one_error(done.returncode, done.stderr, status, *words)

    def assert_identical(self, out: Any, expected: Table) -> None:
        """It also has the files of a finished run, and nothing else."""
        found = outputs(self.folder / out)
        self.assertEqual(
            [key for key in found | expected if found.get(key) != expected.get(key)], []
        )
        hits = [found["hits"]["file"]] if "hits" in found else []
        names = {path.name for path in (self.folder / out).iterdir()}
        self.assertEqual(names, {"checkpoint.h5", "summary.json", "transport.h5", *hits})

    def reference(self, **options: Any) -> Table:
        """The outputs of one rank that is never interrupted."""
        self.succeed(shower("reference", checkpoint_every="never", **options))
        return outputs(self.folder / "reference")
