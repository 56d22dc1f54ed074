import resource
import time
import unittest
from typing import Any

from command import command_line
from launch import mpirun, started, wait_until
from transport_runs import CELLS, STEPS, RunsTest, outputs, shower


class Ranks(RunsTest):
    def assert_the_same_on(self, counts: tuple[int, ...], **options: Any) -> None:
        for device in self.devices():
            expected = self.reference(device=device, **options)
            for ranks in counts:
                with self.subTest(device=device, ranks=ranks):
                    out = f"{device}-{ranks}"
                    threads = 2 if ranks == 3 else 1
                    self.succeed(shower(out, ranks, device=device, threads=threads, **options))
                    self.assert_identical(out, expected)

    def test_the_gun(self) -> None:
        self.assert_the_same_on((1, 2, 3, 4, 8), events=2000)

    def test_events_from_a_file_with_steps_in_root(self) -> None:
        self.assert_the_same_on((2, 3, 4, 8), hits_format="root", **STEPS, **self.event_file(18))

    def test_cells_in_a_field_map(self) -> None:
        rows = (f"{r} {z} 0 {1 + r / 500}" for r in (0, 500) for z in (-500, 500))
        field = {"field": None, "field_map": self.write("map.txt", "\n".join(rows))}
        self.assert_the_same_on((2, 3, 4, 8), events=600, **CELLS, **field)

    def test_events_from_a_file_without_hits(self) -> None:
        self.assert_the_same_on((3,), **self.event_file(18))

    def test_fewer_events_than_ranks(self) -> None:
        self.assert_the_same_on((4,), events=1)
        self.assert_the_same_on((8,), events=3, **STEPS)

    def test_killed_tracks(self) -> None:
        vacuum = self.edited(("G4_WATER", "G4_Galactic"))
        coil = {"energy": 1, "direction": "1,0,0", "field": "0,0,1", "events": 40, "threads": 1}
        self.succeed(command_line(vacuum, out="alone", **coil))
        expected = outputs(self.folder / "alone")
        self.assertEqual(expected["killed_tracks"][0]["count"], 40)
        self.succeed([*mpirun(3), *command_line(vacuum, out="shared", **coil)])
        self.assert_identical("shared", expected)

    def test_bad_input_on_all_ranks_is_told_once(self) -> None:
        self.assert_fails(shower("out", 3, position="0,0,5km"), 2, "outside the world")
        crashing = self.edited(
            ('<box name="water_box"', '<polycone name="water_box" deltaphi="1"/><box name="b"')
        )
        self.assert_fails([*mpirun(2), *command_line(crashing)], 2, "edited.gdml")
        broken = self.event_file(2) | {"primaries": self.write("broken.hepmc", "E 1 2 3")}
        self.assert_fails(shower("out", 2, **broken), 2, "broken.hepmc:1")
        self.assertFalse((self.folder / "out").exists())

    def test_an_error_on_one_rank_as_it_starts(self) -> None:
        first = [*shower("out", 1), ":", "-n", "1"]
        self.assert_fails([*first, "-x", "G4LEDATA=/nowhere", *shower("out")], 1, "G4LEDATA")
        self.assert_fails([*first, *shower("out", seed=2)], 2, "rank 1", "seed")

    def test_an_error_on_one_rank_as_it_runs(self) -> None:
        self.skip_if_sanitized()
        endless = {"events": 50_000, **STEPS}
        named = ["-x", "MALLOC_MMAP_THRESHOLD_=65536", "/bin/sh", "-c", 'echo $$ >pid; exec "$@"']
        line = [
            *shower("out", 1, **endless),
            ":",
            "-n",
            "1",
            *named,
            "sh",
            *shower("out", **endless),
        ]
        with started(line, self.folder) as process:
            self.assertTrue(wait_until(lambda: list(self.folder.glob("out/.hits*")), process))
            time.sleep(0.2)
            resource.prlimit(int((self.folder / "pid").read_text()), resource.RLIMIT_DATA, (1, 1))
            stderr = process.communicate(timeout=60)[1]
        self.assert_one_error(process.returncode, stderr, 1, "out of memory")
        self.assertEqual(list((self.folder / "out").iterdir()), [])


if __name__ == "__main__":
    unittest.main()
