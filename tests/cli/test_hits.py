import collections
import os
import subprocess
import unittest
from typing import Any

import h5py
import numpy as np
from command import command_line
from transport_files import (
    CALORIMETER,
    ELECTRON_MASS,
    LIGHT_SPEED,
    NO_GUN,
    TRACKER,
    Table,
    TransportTest,
    listing,
    photons,
    rows,
    vectors,
)

SHOWER = {"energy": 200, "position": "-220,0,0", "events": 30, "sensitive": "gap", "field": "0,0,1"}
BEAM = {"particle": "e-", "energy": 1, "position": "0,15,5", "events": 1}


def shower(**options: Any) -> list[Any]:
    return list(command_line(CALORIMETER, **SHOWER | options))


def sums(deposits: Any, *keys: Any) -> dict[Any, float]:
    total: dict[Any, float] = collections.defaultdict(float)
    for deposit, *key in zip(deposits, *keys, strict=True):
        if deposit > 0:
            total[tuple(key)] += float(deposit)
    return dict(sorted(total.items()))


class Hits(TransportTest):
    def hits(self, line: list[Any]) -> Table:
        count = self.summary_of(line)["hits"]["count"]
        hits = self.table()
        self.assertEqual({len(column) for column in hits.values()}, {count})
        return hits

    def test_hits_sum_to_the_tallies(self) -> None:
        for device in self.devices():
            for kind in ("cells", "steps"):
                hits = self.hits(shower(hits=kind, sensitive="gap, absorber", device=device))
                volumes = self.table("volumes")
                self.assertEqual(list(volumes["material"]), ["G4_Pb", "G4_lAr"])
                for number, name in zip(volumes["volume"], volumes["name"], strict=True):
                    total = hits["deposit"][hits["volume"] == number].sum(dtype=float)
                    mean = self.summary()["volumes"][name]["mean"]
                    np.testing.assert_allclose(total / 30, mean, rtol=1e-6)
                by_event = np.bincount(hits["event"], hits["deposit"])
                events = self.table("events", "transport.h5")
                np.testing.assert_allclose(by_event, events["deposit"], rtol=1e-6)

    def test_a_run_with_hits_agrees_with_one_without(self) -> None:
        for device in self.devices():
            run = {"events": 1500, "energy": 50, "device": device}
            plain = self.summary_of(shower(sensitive=None, seed=2, **run))["volumes"]["gap"]
            for kind in ("cells", "steps"):
                self.assert_agree(
                    self.summary_of(shower(hits=kind, **run))["volumes"]["gap"], plain
                )

    def test_cells_are_sums_of_steps(self) -> None:
        for device in self.devices():
            run = {"woodcock": "off", "device": device}
            steps = self.hits(shower(hits="steps", **run))
            cells = self.hits(shower(hits="cells", time_bins="4,125ps", **run))
            bins = np.minimum(steps["t1"] // 0.125, 3)
            self.assertEqual(set(cells["time_bin"]), {0, 1, 2, 3})
            expected = sums(steps["deposit"], steps["event"], steps["cell"], steps["copy1"], bins)
            keys = (cells[name] for name in ("event", "cell", "copy1", "time_bin"))
            self.assertEqual(list(zip(*keys, strict=True)), list(expected))
            np.testing.assert_allclose(
                cells["deposit"], list(expected.values()), rtol=1e-6, atol=1e-7
            )
            np.testing.assert_allclose(cells["x"], -194.85 + 8 * cells["copy1"])

    def test_steps_lie_in_their_cells_and_join_up(self) -> None:
        for device in self.devices():
            steps = self.hits(shower(hits="steps", device=device))
            for end in ("x0", "x1"):
                self.assertLess(abs(steps[end] + 194.85 - 8 * steps["copy1"]).max(), 2.85 + 1e-3)
            order = list(zip(steps["event"], steps["track"], steps["step"], strict=True))
            self.assertEqual(order, sorted(set(order)))

            steps = self.hits(
                shower(hits="steps", sensitive="world,stack,layer,gap,absorber", device=device)
            )
            later = np.flatnonzero(steps["step"] > 1)
            np.testing.assert_array_equal(steps["step"][later], steps["step"][later - 1] + 1)
            for name in "xyzt":
                np.testing.assert_array_equal(
                    steps[name + "0"][later], steps[name + "1"][later - 1]
                )
            places = zip(*(steps[k] for k in ("event", "track", "x1")), strict=True)
            ends = dict(zip(places, steps["t1"], strict=True))
            born = rows(steps, (steps["step"] == 1) & (steps["parent"] > 0))
            self.assertEqual(set(born["pdg"]), {11, -11, 22})
            starts = zip(*(born[k] for k in ("event", "parent", "x0")), strict=True)
            delays = born["t0"] - [ends[start] for start in starts]
            # Only positronium waits, for 0.12 ns, and each gives two photons.
            late = delays != 0
            self.assertEqual(set(born["pdg"][late]), {22})
            error = 0.12 / np.sqrt(late.sum() / 2)
            self.assertAlmostEqual(delays[late].mean(), 0.12, delta=4 * error)

    def test_copy_numbers_and_time_of_flight(self) -> None:
        beta = np.sqrt(1 - (1 + 1 / ELECTRON_MASS) ** -2)
        for device in self.devices():
            for particle, speed in (("e-", beta * LIGHT_SPEED), ("gamma", LIGHT_SPEED)):
                gun = BEAM | {"particle": particle, "device": device}
                steps = self.hits(command_line(TRACKER, hits="steps", **gun))
                steps = rows(steps, (steps["track"] == 1) & (steps["t1"] < 600 / speed))
                self.assertEqual(list(steps["copy0"]), [2, 1, 2])
                self.assertEqual(list(steps["copy1"]), [7, 3, 5])
                self.assertEqual(len(set(steps["cell"])), 3)
                entries = [(x, 15, 5) for x in (95, 295, 495)]
                np.testing.assert_allclose(vectors(steps, "0"), entries, atol=1e-4)
                np.testing.assert_allclose(steps["length"], 10, rtol=1e-5)
                np.testing.assert_allclose(
                    steps["t1"], np.array([105, 305, 505]) / speed, rtol=1e-5
                )
                self.assertEqual(self.summary()["hits"]["volumes"], ["strip", "strip#2"])

    def test_birks_law(self) -> None:
        for device in self.devices():
            run = BEAM | {
                "energy": 20,
                "events": 50,
                "sensitive": "plastic é",
                "woodcock": "off",
                "device": device,
            }
            steps = self.hits(command_line(TRACKER, hits="steps", **run))
            cells = self.hits(
                command_line(TRACKER, hits="cells", birks="G4_POLYSTYRENE=0.05cm/MeV", **run)
            )
            steps, cells = (rows(hits, hits["copy0"] == 9) for hits in (steps, cells))
            self.assertEqual(set(cells["copy1"]), {-1})
            # What has no length of its own is quenched too, so it lies between nothing and all.
            local = (steps["length"] == 0) | (steps["pdg"] == 22)
            moving = rows(steps, ~local)
            seen = moving["deposit"] / (1 + 0.5 * moving["deposit"] / moving["length"])
            extra = cells["deposit"].sum() - seen.sum(dtype=float)
            self.assertTrue(0 <= extra <= steps["deposit"][local].sum() < 1e-3 * seen.sum(), extra)
            self.assertLess(seen.sum(), 0.95 * steps["deposit"].sum())

    def test_hits_do_not_depend_on_the_schedule(self) -> None:
        file = self.write("in.hepmc", listing(photons(i, [30] * (i % 4 * 20)) for i in range(9)))
        for device in self.devices():
            for kind in ("cells", "steps"):
                run = NO_GUN | {"primaries": file, "hits": kind, "device": device}
                alone = self.hits(shower(threads=1, **run))
                self.assertEqual(set(alone["event"]), {1, 2, 3, 5, 6, 7})
                other = shower(threads=5, queue_size=32, track_order="none", **run)
                self.assert_same(self.hits(other), alone)

    def test_the_file_describes_itself_and_is_backed_up(self) -> None:
        missed = self.hits(
            command_line(TRACKER, hits="cells", time_bins="3,1us", direction="-1,0,0")
        )
        self.assertEqual(len(missed["deposit"]), 0)
        self.summary_of(command_line())
        self.assertFalse((self.folder / "tercet-out/hits.h5").exists())
        with h5py.File(self.folder / "tercet-out/backup-1/hits.h5") as file:
            about = {
                "schema": 1,
                "kind": "cells",
                "events": 200,
                "time_bins": 3,
                "time_bin_width": 1e3,
            }
            self.assertEqual({key: file.attrs[key] for key in about}, about)
            self.assertEqual(
                [file["hits"][k].attrs["units"] for k in ("x", "deposit")], ["mm", "MeV"]
            )

    def test_memory_does_not_grow_with_the_hits(self) -> None:
        def peak_bytes(events: int) -> int:
            line = shower(hits="steps", sensitive="gap,absorber", events=events, threads=1)
            quiet: Table = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            # Otherwise malloc keeps some tens of MB that were freed, depending on their order.
            frugal = {"MALLOC_MMAP_THRESHOLD_": "65536", "ASAN_OPTIONS": "quarantine_size_mb=0"}
            with subprocess.Popen(line, cwd=self.folder, env=frugal, **quiet) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return 1024 * usage.ru_maxrss

        growth = -peak_bytes(500) + peak_bytes(2000)
        self.assertLess(growth, (self.folder / "tercet-out/hits.h5").stat().st_size / 10)

    def test_a_run_that_fails_leaves_the_earlier_results(self) -> None:
        self.summary_of(shower(hits="cells"))
        out = self.folder / "tercet-out"
        before = {file.name: file.read_bytes() for file in out.iterdir()}
        for form in ("hdf5", "root"):
            limited = ["/bin/sh", "-c", 'trap "" XFSZ; ulimit -f 200; exec "$@"', "sh"]
            done = self.run_line([*limited, *shower(hits="steps", hits_format=form)])
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertIn("is the disk full?", done.stderr)
        self.assertEqual({file.name: file.read_bytes() for file in out.iterdir()}, before)

    def test_bad_options(self) -> None:
        cases: list[tuple[Table, str]] = [
            ({"hits": "all"}, "cells or steps"),
            ({"hits": None}, "--sensitive needs --hits"),
            ({"sensitive": None}, "SensDet"),
            ({"sensitive": "gap,absorbr"}, "such as 'absorber'"),
            ({"sensitive": "gap,"}, "empty"),
            ({"hits_format": "csv"}, "hdf5 or root"),
            ({"time_bins": "0,1"}, "1 to 100000"),
            ({"time_bins": "5,0ns"}, "width"),
            ({"time_bins": "5,1mm"}, "'mm'"),
            ({"time_bins": "5,1", "hits": "steps"}, "--hits cells"),
            ({"birks": "-1"}, "mm/MeV"),
            ({"birks": "0,126"}, "one constant"),
            ({"birks": "G4_Pb=0.1"}, "G4_lAr"),
        ]
        for options, words in cases:
            with self.subTest(options):
                self.assert_refused(shower(**{"hits": "cells"} | options), words)


if __name__ == "__main__":
    unittest.main()
