import json
import shutil
import signal
import unittest
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from launch import freeze_between_checkpoints, killed_runs, stamp_of, started, wait_until
from transport_files import CALORIMETER, Table
from transport_runs import CELLS, STEPS, RunsTest, files_in, outputs, shower

OFTEN = {"checkpoint_every": "30ms"}


def resumed(out: Any, ranks: int = 0, **options: Any) -> list[Any]:
    return [*shower(out, ranks, **options), "--resume"]


class Resume(RunsTest):
    def assert_survives_kills(self, seed: int, **options: Any) -> None:
        expected = self.reference(**options)
        line_for = partial(shower, **OFTEN, **options)
        for out in killed_runs(self, line_for, self.folder, seed):
            self.assert_identical(out, expected)
            shutil.rmtree(out)

    def test_the_gun_survives_twenty_kills(self) -> None:
        self.assert_survives_kills(1, events=2400, threads=2)

    def test_hits_survive_twenty_kills(self) -> None:
        self.assert_survives_kills(2, **STEPS, **self.event_file(60))

    def interrupt(self, line: list[Any], out: str, number: int) -> tuple[int, str]:
        """Signals the run once it has written a checkpoint."""
        file = self.folder / out / "checkpoint.h5"
        before = stamp_of(file)
        with started(line, self.folder) as process:
            self.assertTrue(wait_until(lambda: stamp_of(file) not in (None, before), process))
            process.send_signal(number)
            stderr = process.communicate(timeout=60)[1]
        return process.returncode, stderr

    def test_signals_stop_a_run_and_other_ranks_go_on_with_it(self) -> None:
        kinds: list[Table] = [{}, {"hits_format": "root", **CELLS}]
        for number, (kind, device) in enumerate((k, d) for k in kinds for d in self.devices()):
            out = f"out-{number}"
            run = {"device": device, "events": 2500, **kind}
            # The length may change, so the runs that are to be stopped cannot end first.
            endless = run | OFTEN | {"events": 10**5 if device == "cpu" else 10**7}
            for line, sent in ((shower, signal.SIGTERM), (resumed, signal.SIGINT)):
                status, stderr = self.interrupt(line(out, **endless), out, sent)
                self.assert_one_error(status, stderr, 1, "by a signal", "--resume")
            self.assert_fails(resumed(out, 2, time_limit="1ms", **endless), 1, "time limit")
            with h5py.File(self.folder / out / "checkpoint.h5") as file:
                run["events"] = len(file["event_deposit"]) + 1000
            self.assertIn("resuming with", self.succeed(resumed(out, 3, **OFTEN, **run)))
            self.assert_identical(out, self.reference(**run))

    def test_a_signal_to_one_rank_is_heeded_by_all(self) -> None:
        run = {"events": 10**5, "checkpoint_every": "never", **STEPS}
        named = ["/bin/sh", "-c", 'echo $$ >pid; exec "$@"', "sh"]
        line = [*shower("out", 1, **run), ":", "-n", "1", *named, *shower("out", **run)]
        checkpoint = self.folder / "out/checkpoint.h5"
        with started(line, self.folder) as process:
            self.assertTrue(wait_until(lambda: list(self.folder.glob("out/.hits*")), process))
            send = ["/bin/sh", "-c", 'kill -s "$0" $(/bin/cat pid)']
            self.succeed([*send, "USR1"])
            self.assertTrue(wait_until(checkpoint.exists, process))
            self.assertTrue(wait_until(lambda: list(self.folder.glob("out/.hits*")), process))
            self.succeed([*send, "TERM"])
            stderr = process.communicate(timeout=60)[1]
        self.assert_one_error(process.returncode, stderr, 1, "by a signal")
        self.assertEqual(len(list(self.folder.glob("out/hits-parts/*"))), 2)
        with h5py.File(checkpoint) as file:
            run["events"] = len(file["event_deposit"]) + 10
        self.succeed(resumed("out", **run))
        del run["checkpoint_every"]
        self.assert_identical("out", self.reference(**run))

    def test_a_finished_run_is_made_longer(self) -> None:
        for device in self.devices():
            for form in ("hdf5", "root"):
                out = f"{device}-{form}"
                run = {"device": device, "hits_format": form, **STEPS}
                self.succeed(shower(out, **run, **self.event_file(6)))
                run |= self.event_file(11)
                self.succeed(resumed(out, **run))
                self.assert_identical(out, self.reference(**run))

    def test_larger_events_change_the_unit_of_the_sums(self) -> None:
        run = self.event_file(2)
        self.succeed(shower("out", **run | {"events": 1}))
        self.assertIn("to rounding", self.succeed(resumed("out", **run)))
        self.assert_identical("out", self.reference(**run))

        text = Path(run["primaries"]).read_text()
        run["primaries"] = self.write(
            "grown.hepmc", text + text.replace("30 0 0 30", "130 0 0 130")
        )
        self.assertIn("to rounding", self.succeed(resumed("out", **run)))
        found, expected = outputs(self.folder / "out"), self.reference(**run)
        np.testing.assert_allclose(
            *(one["volumes"]["gap"]["mean"] for one in (found, expected)), rtol=1e-9
        )
        deposits = (
            np.frombuffer(one["transport.h5:events/deposit"][1]) for one in (found, expected)
        )
        np.testing.assert_allclose(*deposits, rtol=1e-9)

    def test_either_device_goes_on_from_the_other(self) -> None:
        if "gpu" not in self.devices():
            self.skipTest("there is no GPU")
        for kind in ({}, CELLS):
            for first, second in (("cpu", "gpu"), ("gpu", "cpu")):
                out = f"{first}-{len(kind)}"
                self.succeed(shower(out, device=first, events=300, **kind))
                key = "transport.h5:events/deposit"
                before = outputs(self.folder / out)[key][1]
                self.succeed(resumed(out, device=second, events=700, **kind))
                after = self.reference(device=second, events=700, **kind)[key][1]
                self.assertEqual(outputs(self.folder / out)[key][1], before + after[len(before) :])

    def assert_not_resumed(self, line: list[Any], *words: str) -> None:
        before = files_in(self.folder / "out")
        self.assert_fails(line, 2, "cannot resume from", *words)
        self.assertEqual(files_in(self.folder / "out"), before)

    def test_different_physics_is_refused_with_its_key(self) -> None:
        rows = "\n".join(f"{r} {z} 0 1.5" for r in (0, 500) for z in (-500, 500))
        run = {"events": 20, "field": None, "field_map": self.write("map.txt", rows), **CELLS}
        self.succeed(shower("out", **run))
        changes: list[tuple[Table, str]] = [
            ({"energy": 51}, "energy was 50.0 and is now 51.0"),
            ({"seed": 2}, "seed"),
            ({"cut": 1}, "cut"),
            ({"field_map": self.write("other.txt", rows[:-1] + "6")}, "field_map.contents"),
            ({"depth": "10,0,100"}, "depth"),
            ({"sensitive": "absorber"}, "sensitive"),
            ({"hits_format": "root"}, "hits_format"),
            ({"events": 19}, "at least the 20"),
        ]
        for change, words in changes:
            with self.subTest(change):
                self.assert_not_resumed(resumed("out", **run | change), words)
        text = CALORIMETER.read_text()
        line = resumed("out", **run)
        line[2] = self.write("other.gdml", text.replace("G4_Pb", "G4_W"))
        self.assert_not_resumed(line, "geometry.contents")
        line[2] = self.write("moved.gdml", text.replace("<solids>", "<!-- new -->\n<solids>"))
        self.succeed(line)

    def test_other_events_are_refused(self) -> None:
        run = self.event_file(3)
        self.succeed(shower("out", **run))
        text = Path(self.event_file(4)["primaries"]).read_text()
        self.write("in.hepmc", text.replace("30 0 0 30", "31 0 0 31", 1))
        self.assert_not_resumed(resumed("out", **run), "primaries", "in.hepmc")

    def test_damage_is_refused(self) -> None:
        for form, name in (("hdf5", "hits.h5"), ("root", "hits.root")):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            run = {"events": 100, "hits_format": form, **STEPS}
            self.succeed(shower("out", **run))
            hits = self.folder / "out" / name
            whole = hits.read_bytes()
            quarter = len(whole) // 4
            for damaged in (
                whole[:quarter],
                whole[:quarter] + bytes(quarter) + whole[2 * quarter :],
            ):
                hits.write_bytes(damaged)
                self.assert_not_resumed(resumed("out", **run), "damaged")
        hits.unlink()
        self.assert_not_resumed(resumed("out", **run), "hits.root is missing")
        hits.write_bytes(whole)
        with h5py.File(self.folder / "out/checkpoint.h5", "r+") as file:
            file["event_deposit"][50] += 1
        self.assert_not_resumed(resumed("out", 2, **run), "'event_deposit'", "checksum")

    def test_a_fresh_run_backs_up_a_stopped_one_whole(self) -> None:
        endless = {"events": 10**5, **OFTEN, **CELLS}
        self.interrupt(shower("out", **endless), "out", signal.SIGTERM)
        stopped = files_in(self.folder / "out")
        self.assertIn("hits-parts/from-row-0.h5", stopped)
        self.succeed(shower("out", events=5))
        self.assertEqual(files_in(self.folder / "out/backup-1"), stopped)
        self.assertEqual(json.loads(files_in(self.folder / "out")["summary.json"])["events"], 5)

    def test_results_of_a_run_that_finished_meanwhile_are_backed_up(self) -> None:
        out = self.folder / "out"
        with started(shower("out", events=10**6, **OFTEN), self.folder) as process:
            self.addCleanup(process.kill)
            self.assertTrue(wait_until((out / "checkpoint.h5").exists, process))
            freeze_between_checkpoints(process, out)
            self.succeed(shower("out", events=5, seed=2))
            other = {name: (out / name).read_bytes() for name in ("summary.json", "checkpoint.h5")}
            process.send_signal(signal.SIGCONT)
            process.terminate()
            process.communicate(timeout=60)
        for name, contents in other.items():
            self.assertIn(contents, [file.read_bytes() for file in out.glob(f"backup-*/{name}")])

    def test_results_of_other_physics_are_backed_up_on_resuming(self) -> None:
        out = self.folder / "out"
        for seed in (1, 2):
            self.succeed(shower("out", events=5, seed=seed))
        other = (out / "summary.json").read_bytes()
        shutil.copy(out / "backup-1/checkpoint.h5", out)
        self.succeed(resumed("out", events=6, seed=1))
        self.assertEqual((out / "backup-2/summary.json").read_bytes(), other)

    def test_results_outlast_a_last_checkpoint_that_does_not_fit(self) -> None:
        run = {"depth": "1000,0,400", **CELLS}  # the bins make the checkpoint the largest file
        self.succeed(shower("whole", events=5, **run))
        sizes = {name: len(data) for name, data in files_in(self.folder / "whole").items()}
        blocks = (sizes["checkpoint.h5"] - 1) // 512
        limited = ["/bin/sh", "-c", f'trap "" XFSZ; ulimit -f {blocks}; exec "$@"', "sh"]
        self.assert_fails([*limited, *shower("out", events=5, **run)], 1, "are complete")
        self.assertEqual(outputs(self.folder / "out"), outputs(self.folder / "whole"))

        self.succeed(shower("longer", events=3, **run))
        self.assert_fails([*limited, *resumed("longer", events=5, **run)], 1, "are complete")
        self.assertEqual(outputs(self.folder / "longer"), outputs(self.folder / "whole"))

    def test_a_stopped_run_has_the_trace_of_every_rank(self) -> None:
        line = shower("out", 2, events=10**6, time_limit="1ms", trace="run.pftrace")
        self.assert_fails(line, 1, "time limit")
        self.assertIn(b"transport, rank 1", (self.folder / "run.pftrace").read_bytes())


if __name__ == "__main__":
    unittest.main()
