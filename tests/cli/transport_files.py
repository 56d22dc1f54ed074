"""What the tests of field maps, primaries and hits share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import h5py
import numpy as np
from command import ROOT, CommandTest, command_line

CALORIMETER = ROOT / "examples/calorimeter.gdml"
TRACKER = ROOT / "tests/cli/tracker.gdml"
NO_GUN = dict.fromkeys(("particle", "energy", "position", "direction", "events"))
ELECTRON_MASS = 0.51099891
LIGHT_SPEED = 299.792458

Table = dict[str, Any]


def listing(events: Iterable[str], form: str = "Asciiv3") -> str:
    body = "".join(line.strip() + "\n" for event in events for line in event.strip().splitlines())
    return f"HepMC::{form}-START_EVENT_LISTING\n{body}HepMC::{form}-END_EVENT_LISTING\n"


def photons(number: int, energies: Iterable[float], x: float = -220) -> str:
    """An event whose photons fly along x."""
    lines = [f"P {i + 1} 0 22 {e} 0 0 {e} 0 1" for i, e in enumerate(energies)]
    return "\n".join([f"E {number} 0 {len(lines)} @ {x} 0 0 0", "U MEV MM", *lines])


def rows(table: Table, chosen: Any) -> Table:
    return {name: column[chosen] for name, column in table.items()}


def vectors(table: Table, suffix: str) -> Any:
    return np.stack([table[axis + suffix] for axis in "xyz"], axis=1)


class TransportTest(CommandTest):
    kinds: ClassVar[list[str]] = []

    def devices(self) -> Iterator[str]:
        """The CPU, and the GPU if there is one."""
        if not self.kinds:
            found = self.summary_of(command_line(device="auto", events=1))["device"]["kind"]
            self.kinds.extend(sorted({"cpu", found}))
        yield from self.kinds

    def write(self, name: str, text: str | bytes) -> Path:
        file: Path = self.folder / name
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def table(self, group: str = "hits", file: str = "hits.h5") -> Table:
        with h5py.File(self.folder / "tercet-out" / file) as opened:
            return {
                name: data.asstr()[:] if data.dtype == object else data[:]
                for name, data in opened[group].items()
            }

    def assert_same(self, first: Table, second: Table) -> None:
        self.assertEqual(sorted(first), sorted(second))
        for name, column in first.items():
            np.testing.assert_array_equal(column, second[name], err_msg=name, strict=True)

    def assert_agree(self, first: Table, second: Table) -> None:
        """Two estimates, within four standard errors."""
        error = np.hypot(first["error"], second["error"])
        self.assertLess(abs(first["mean"] - second["mean"]), 4 * error)

    def assert_refused(self, line: list[Any], *words: str) -> None:
        before = sorted(self.folder.rglob("*"))
        done = self.run_line(line)
        self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
        self.assertRegex(done.stderr, r"\Aerror: [^\n]+\n\Z")
        for word in words:
            self.assertIn(word, done.stderr)
        self.assertEqual(sorted(self.folder.rglob("*")), before)
