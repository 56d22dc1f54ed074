import importlib
import importlib.util
import unittest
from typing import Any

import numpy as np
from command import ROOT, WATER, command_line
from transport_files import (
    CALORIMETER,
    ELECTRON_MASS,
    LIGHT_SPEED,
    NO_GUN,
    TRACKER,
    TransportTest,
    listing,
    photons,
    rows,
    vectors,
)

# A pi0 decays where it is made, and a kaon elsewhere. Particle 8 has no vertex.
CASCADE = """
    E 41 3 8 @ -10 -20 -30 3
    U GEV CM
    W 0.5
    A 0 alphaQCD 0.12
    P 1 0 2212 0 0 7 7.06 0.938 4
    V -1 0 [1] @ -1 -2 -3 30
    P 2 -1 111 0 0 0.5 0.52 0.135 2
    P 3 -1 310 0 0 1 1.12 0.498 2
    P 4 2 22 -0.03 0 0.04 0.05 0 1
    V -3 0 [3] @ -5 6 7 60
    P 5 -3 11 0 0.0003 -0.0004 0.0005 0 1
    P 6 -3 -211 0 0 0.25 0.3 0.14 1
    P 7 -3 -11 -0.002 0 0 0.00206 0.000511 1
    P 8 0 22 0 -0.001 0 0.001 0 1
"""
OLD_CASCADE = """
    E 41 -1 -1.0 -1.0 -1.0 0 -1 3 1 0 0 1 0.5
    N 1 "0"
    U MEV MM
    C 1.0 0.1
    V -1 0 -10 -20 -30 300 1 2 0
    P 1 2212 0 0 7000 7060 938 4 0 0 -1 0
    P 3 310 0 0 1000 1120 498 2 0 0 -3 0
    P 4 22 -30 0 40 50 0 1 0 0 0 0
    V -3 0 -50 60 70 600 0 3 0
    P 5 11 0 0.3 -0.4 0.5 0 1 0 0 0 0
    P 6 -211 0 0 250 300 140 1 0 0 0 1 1 501
    P 7 -11 -2 0 0 2.06 0.511 1 0 0 0 0
    V -4 0 -100 -200 -300 30 0 1 0
    P 8 22 0 -1 0 1 0 1 0 0 0 0
"""


class Primaries(TransportTest):
    def line(self, text: str | bytes, file: Any = CALORIMETER, **options: Any) -> list[Any]:
        return list(command_line(file, primaries=self.write("in.hepmc", text), **NO_GUN | options))

    def test_particles_start_where_and_when_the_file_says(self) -> None:
        untidy = "\ufeffA generator's log\n" + listing([CASCADE]).replace(" ", " \t").replace(
            "\n", "\r\n\r\n"
        )
        for text in (listing([CASCADE]), listing([OLD_CASCADE], "IO_GenEvent"), untidy):
            self.summary_of(self.line(text, TRACKER, hits="steps", sensitive="world"))
            steps = self.table()
            first = rows(steps, (steps["parent"] == 0) & (steps["step"] == 1))
            self.assertEqual(list(first["pdg"]), [22, 11, -11, 22])
            self.assertEqual(list(first["primary"]), [0, 1, 2, 3])
            starts = [(-10, -20, -30), (-50, 60, 70), (-50, 60, 70), (-100, -200, -300)]
            np.testing.assert_allclose(vectors(first, "0"), starts, atol=1e-6)
            np.testing.assert_allclose(first["t0"] * LIGHT_SPEED, [300, 600, 600, 30])
            kinetic = np.hypot([0.5, 2], ELECTRON_MASS) - ELECTRON_MASS
            np.testing.assert_allclose(first["energy"], [50, *kinetic, 1], rtol=1e-6)
            ways = (vectors(first, "1") - starts) / first["length"][:, None]
            expected = [(-0.6, 0, 0.8), (0, 0.6, -0.8), (-1, 0, 0), (0, -1, 0)]
            np.testing.assert_allclose(ways, expected, atol=1e-5)
            self.assertEqual(list(self.table("events", "transport.h5")["number"]), [41])

    @unittest.skipUnless(importlib.util.find_spec("pyHepMC3"), "needs HepMC3's Python bindings")
    def test_files_from_the_library(self) -> None:
        hepmc = importlib.import_module("pyHepMC3").HepMC3
        random = np.random.default_rng(5)
        events, expected = [], []
        for number in range(20):
            event = hepmc.GenEvent(hepmc.Units.GEV, hepmc.Units.CM)
            # Every other event is a gun's, whose first vertex has no incoming particle.
            alive = [hepmc.GenParticle(hepmc.FourVector(0, 0, 1, 1), 11, 4)] if number % 2 else []
            for k in range(8):
                vertex = hepmc.GenVertex(hepmc.FourVector(*random.uniform(1, 5, 4) * (k % 3 == 0)))
                if alive:
                    parent = alive.pop(random.integers(len(alive)))
                    parent.set_status(2)
                    vertex.add_particle_in(parent)
                for p in random.normal(0, 0.01, (2, 3)):
                    alive.append(hepmc.GenParticle(hepmc.FourVector(*p, np.linalg.norm(p)), 22, 1))
                    vertex.add_particle_out(alive[-1])
                event.add_vertex(vertex)
            events.append(event)
            for photon in alive:
                at = photon.production_vertex().position()
                expected.append(
                    (1e3 * photon.momentum().e(), 10 * at.y(), 10 * at.t() / LIGHT_SPEED)
                )

        for form in (hepmc.WriterAscii, hepmc.WriterAsciiHepMC2):
            writer = form(str(self.folder / "written.hepmc"))
            for event in events:
                writer.write_event(event)
            writer.close()
            text = (self.folder / "written.hepmc").read_text()
            self.summary_of(self.line(text, TRACKER, hits="steps", sensitive="world"))
            steps = self.table()
            first = rows(steps, (steps["parent"] == 0) & (steps["step"] == 1))
            found = sorted(zip(first["energy"], first["y0"], first["t0"], strict=True))
            np.testing.assert_allclose(found, sorted(expected), rtol=1e-6)

    def test_what_is_left_out_is_reported(self) -> None:
        events = [CASCADE, CASCADE, photons(3, [5, 6], x=5000), photons(4, [2e8, 1e-5, 0])]
        done = self.run_line(self.line(listing(events), TRACKER))
        for words in (
            "2 of PDG code -211",
            "2 particles with 11 MeV starting outside",
            "3 particles",
        ):
            self.assertIn(words, done.stderr)
        summary = self.summary()
        self.assertEqual((summary["events"], len(summary["warnings"])), (4, 3))
        census = summary["primaries"]
        self.assertEqual(census["other_particles"], {"-211": {"count": 2, "energy": 600}})
        self.assertEqual(census["outside_world"], {"count": 2, "energy": 11})
        self.assertEqual(census["beyond_tables"]["count"], 3)
        self.assertEqual(census["followed"]["22"], {"count": 4, "energy": 102})

    def test_a_file_with_nothing_to_follow(self) -> None:
        summary = self.summary_of(self.line(listing(["E 1 0 1\nP 1 0 13 1 0 0 1 0.1 1"])))
        self.assertEqual(summary["volumes"]["gap"]["mean"], 0)
        self.assertIn("no event has", summary["warnings"][-1])

    def test_each_event_keeps_its_energy(self) -> None:
        energies = [[3000, 0.01], [], [1] * 500, [20, 30], []]
        text = listing(photons(10 * i, event) for i, event in enumerate(energies))
        for device in self.devices():
            self.summary_of(self.line(text, device=device, threads=2))
            events = self.table("events", "transport.h5")
            given = [sum(event) for event in energies]
            np.testing.assert_allclose(events["primary_energy"], given)
            lost = (
                events["escaped"] + events["killed"] + 2 * ELECTRON_MASS * events["positrons_lost"]
            )
            np.testing.assert_allclose(events["deposit"] + lost, given, atol=1e-6)

    def test_a_file_agrees_with_the_gun(self) -> None:
        text = listing(photons(i, [5, 5], x=-1) for i in range(5000))
        for device in self.devices():
            listed = self.summary_of(self.line(text, WATER, device=device))["deposit"]
            gun = command_line(particle="gamma", energy=5, events=10000, device=device)
            fired = self.summary_of(gun)["deposit"]
            self.assert_agree(listed, {key: 2 * value for key, value in fired.items()})
            # Two photons with the same random numbers would double the spread.
            self.assertAlmostEqual(listed["rms"] / fired["rms"], np.sqrt(2), delta=0.1)

    def test_results_depend_on_the_seed_alone(self) -> None:
        text = listing(photons(i, [40] * (i % 7)) for i in range(60))

        def deposits(**options: Any) -> list[float]:
            self.summary_of(self.line(text, **options))
            return list(self.table("events", "transport.h5")["deposit"])

        for device in self.devices():
            whole = deposits(device=device, threads=1)
            self.assertEqual(deposits(device=device, threads=3, queue_size=64), whole)
            self.assertEqual(deposits(device=device, events=20), whole[:20])
            self.assertNotEqual(deposits(device=device, seed=2), whole)

    def test_joined_files_and_the_example(self) -> None:
        example = (ROOT / "examples/z-decays.hepmc").read_text()
        joined = example + listing([OLD_CASCADE], "IO_GenEvent") + listing([photons(9, [1])])
        self.summary_of(self.line(joined, WATER))
        self.assertEqual(list(self.table("events", "transport.h5")["number"]), [1, 2, 41, 9])

    def test_bad_files(self) -> None:
        good = listing([CASCADE])
        old = listing([OLD_CASCADE], "IO_GenEvent")
        for text, *words in [
            ("", "no events"),
            ("<LesHouchesEvents>\n", "no events"),
            (b"\x1f\x8b\x08\x00\x00", "compressed"),
            (listing([CASCADE], "IO_Ascii"), "in.hepmc:1:", "IO_Ascii"),
            (CASCADE, "in.hepmc:2:", "START_EVENT_LISTING"),
            (good[: good.rindex("HepMC")], "cut short", "--events 1"),
            (good[: good.index("P 7")], "in.hepmc:2:", "6 particles", "expected 8"),
            (good[: good.index("0.00206")], "in.hepmc:14:", "7 fields"),
            (good.replace("0.04", "O.04"), "in.hepmc:10:", "'O.04'"),
            (good.replace("0.04", "nan"), "in.hepmc:10:", "'nan'"),
            (good.replace("GEV", "TEV"), "in.hepmc:3:", "TEV"),
            (good.replace("P 4 2", "P 5 2"), "in.hepmc:10:", "expected 4"),
            (good.replace("P 4 2", "P 4 4"), "ancestor"),
            (good.replace("P 4 2", "P 4 -2"), "vertex -2"),
            (good.replace("[3]", "[30]"), "in.hepmc:11:", "particle 30"),
            (good.replace("V -3", "V -1"), "in.hepmc:11:", "vertex -1"),
            (good.replace(" 7 60", " 7"), "in.hepmc:11:", "@ x y z t"),
            (good.replace("W 0.5", "Segmentation fault"), "in.hepmc:4:"),
            (old[: old.index("V -4")], "2 vertices"),
            (old[: old.index("P 8")], "6 particles"),
        ]:
            with self.subTest(words):
                self.assert_refused(self.line(text), "in.hepmc", *words)

    def test_options(self) -> None:
        good = listing([CASCADE])
        self.assert_refused(self.line(good, events=2), "found 1 events")
        self.assert_refused(self.line(good, energy=5), "--energy", "--primaries")
        self.assertEqual(
            self.summary_of(self.line(good[: good.rindex("HepMC")], events=1))["events"], 1
        )


if __name__ == "__main__":
    unittest.main()
