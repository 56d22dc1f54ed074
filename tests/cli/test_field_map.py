import itertools
import unittest
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from command import command_line
from transport_files import ELECTRON_MASS, LIGHT_SPEED, TRACKER, TransportTest, vectors

AXIS = (-1000, -500, 0, 500, 1000)
RZ = "0 0 0 1\n0 10 0 1\n5 0 0 1\n5 10 0 1\n"


def text_of(table: Iterable[Iterable[float]], separator: str = " ") -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in table)


def solenoid(r: float, z: float) -> tuple[float, float, float]:
    """Br, Bz and Bphi. Linear, so that a grid of either kind holds it exactly."""
    return -1e-4 * r, 0.5 + 2e-4 * z, 3e-4 * r


def solenoid_at(x: float, y: float, z: float) -> tuple[float, float, float]:
    return -1e-4 * x - 3e-4 * y, -1e-4 * y + 3e-4 * x, 0.5 + 2e-4 * z


def integrate(field: Callable[..., Any], start: Any, direction: Any, length: float) -> Any:
    """The end of a 100 MeV electron's path, by the midpoint rule."""
    bend = -1e-3 * LIGHT_SPEED / np.sqrt(100 * (100 + 2 * ELECTRON_MASS))
    h = length / 5000
    for _ in range(5000):
        middle = direction + h / 2 * bend * np.cross(direction, field(*start))
        direction = direction + h * bend * np.cross(middle, field(*(start + h / 2 * direction)))
        start = start + h * middle
    return start


class FieldMaps(TransportTest):
    def test_a_uniform_map_is_a_uniform_field(self) -> None:
        grid = itertools.product(AXIS, repeat=3)
        file = self.write("map.txt", text_of((*point, 0, -1, 2) for point in grid))
        for device in self.devices():
            # The field turns the beam out through the side of the water.
            run = {"device": device, "events": 30000, "position": "50,-95,0"}
            mapped = self.summary_of(command_line(field_map=file, seed=2, **run))
            uniform = self.summary_of(command_line(field="0,-1,2", **run))
            self.assert_agree(mapped["deposit"], uniform["deposit"])
            none = self.summary_of(command_line(**run))["deposit"]
            self.assertGreater(none["mean"] - mapped["deposit"]["mean"], 20 * none["error"])
        grid_found = {"grid": "x-y-z", "points": [5] * 3, "low": [-1000] * 3, "high": [1000] * 3}
        self.assertEqual(mapped["inputs"]["field_map"], {"file": str(file)} | grid_found)

    def test_tracks_follow_the_equation_of_motion(self) -> None:
        axial = text_of((r, z, *solenoid(r, z)) for z in AXIS for r in (0, 750, 1500))
        cartesian = text_of((*p, *solenoid_at(*p)) for p in itertools.product(AXIS, repeat=3))
        gun = {"particle": "e-", "energy": 100, "position": "-300,200,-900", "direction": "0,3,4"}
        for device, table in itertools.product(self.devices(), (axial, cartesian)):
            options = {"field_map": self.write("map.txt", table), "device": device, "events": 1}
            self.summary_of(
                command_line(TRACKER, hits="steps", sensitive="world", **gun, **options)
            )
            steps = self.table()
            start = np.array([-300, 200, -900])
            end = integrate(
                solenoid_at, start, np.array([0, 0.6, 0.8]), float(steps["length"].sum())
            )
            self.assertGreater(abs(end[0] - start[0]), 100)
            np.testing.assert_allclose(vectors(steps, "1")[-1], end, atol=0.1)

    def test_a_table_as_people_write_it(self) -> None:
        table = [(r, z, r / 400, 2 + z / 100) for r in (0, 100, 200) for z in (-100, 0, 100)]
        plain = self.summary_of(command_line(field_map=self.write("map.txt", text_of(table))))
        other_units = [(r / 10, z / 1000, 10 * br, 1e4 * bz) for r, z, br, bz in table]
        for text in [
            "\ufeff# Magnet 2\r\n\r\nR,Z,B_r,B_z\r\n" + text_of(table, ",").replace("\n", ",\r\n"),
            text_of(sorted(table, key=lambda row: row[1]), "\t").replace("\n", " # measured\n"),
            "% Columns: R (CM)  z (m)  Br (kG)  Bz (Gauss)\n" + text_of(other_units).rstrip(),
            '"Bz [G]";"Br [kG]";"z [m]";"r [cm]"\n'
            + text_of((row[::-1] for row in other_units), ";"),
        ]:
            with self.subTest(text):
                summary = self.summary_of(command_line(field_map=self.write("map.txt", text)))
                self.assertEqual(summary["deposit"], plain["deposit"])

    def test_a_toml_file_names_a_map_beside_it(self) -> None:
        (self.folder / "case").mkdir()
        self.write("case/map.txt", RZ)
        toml = self.write("case/run.toml", f"geometry = '{TRACKER}'\nfield_map = 'map.txt'")
        self.assertIn("z from 0 to 10 mm, up to 1 T", self.run_line(command_line(toml)).stderr)
        found = self.summary()["inputs"]["field_map"]
        self.assertEqual((found["grid"], found["high"]), ("r-z", [5, 10]))

    def test_bad_tables(self) -> None:
        for text, *words in [
            ("# nothing\n", "no rows"),
            (RZ.encode("utf-16-le"), "map.txt:1:", "UTF-16"),
            ("Magnet 2\n" + RZ, "map.txt:1:", "comment"),
            ("r z Br Bx\n" + RZ, "map.txt:1:", "r z Br Bz"),
            ("# r[in] z[in] Br Bz\n" + RZ, "map.txt:1:", "'in'"),
            (RZ + "r/cm z/cm Br Bz\n", "map.txt:5:", "differ"),
            ("# r/cm z/cm Br/T Bz/T Bmod/T\n" + RZ, "map.txt:1:", "'Bmod'"),
            ("1 2 3\n", "map.txt:1:", "3 columns"),
            (RZ + "10 0 0\n", "map.txt:5:", "expected 4"),
            (RZ + "10 0 0 nan\n", "map.txt:5:", "'nan'"),
            ("0;0;0;1,5\n", "map.txt:1:", "decimal point"),
            (RZ + "10 0 0 4000\n", "map.txt:5:", "1000 T"),
            (RZ + "-5 0 0 1\n", "map.txt:5:", "r = -5"),
            (RZ + "0 10 0 2\n", "map.txt:5:", "line 2"),
            (RZ + "10 10 0 1\n", "r, z = 10, 0 mm is missing"),
            (RZ + "12 0 0 1\n12 10 0 1\n", "map.txt:3:", "evenly"),
            ("0 0 0 1\n5 0 0 1\n", "1 different value of z"),
            (text_of((0, 0, z, 0, 0, 1) for z in range(3)), "value of x"),
            (text_of((r, z, 0, 1) for r in (0, 1) for z in range(65537)), "65536"),
        ]:
            with self.subTest(words):
                self.assert_refused(command_line(field_map=self.write("map.txt", text)), *words)
        self.assert_refused(command_line(field_map="absent.txt"), "absent.txt", "No such file")
        self.assert_refused(command_line(field_map=self.folder), "folder")
        self.assert_refused(command_line(field_map="map.txt", field="0,0,1"), "not both")


if __name__ == "__main__":
    unittest.main()
