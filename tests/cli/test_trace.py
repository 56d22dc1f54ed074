import resource
import signal
import subprocess
import time
import unittest

from engines import ENGINES, EngineTest
from launch import mpirun
from pftrace import decode

TRACE = "--trace=run.pftrace"
# For each engine: the scopes around a stage, the stage, its main kernel, and some counters.
EXPECTED = {
    "transport": (
        ("round",),
        "step charged",
        "step_charged",
        ["live electrons", "live positrons", "live photons", "queue fill, %"],
    ),
    "md": (("advance", "step"), "pairs", "pair_forces", ["pair-list rebuilds"]),
    "plasma": (("advance", "step"), "sweep", "sweep", ["steps taken"]),
}
ENDLESS = {"transport": "--events=1e6", "md": "--steps=1e9", "plasma": "--set=time.end=5000"}


def step_numbers(trace):
    return [one.notes["number"] for one in trace.slices if one.category == "step"]


class Traces(EngineTest):
    def trace(self):
        return decode(self.folder / "run.pftrace")

    def traced(self, engine, *options, device="cpu"):
        done = self.succeed(self.line(engine, TRACE, *options, device=device))
        trace = self.trace()
        self.assertEqual([one.name for one in trace.slices if one.end is None], [])
        return trace, done.stderr

    def test_scopes_nest_on_each_thread_and_counters_count(self):
        for engine, (around, stage, _, counters) in EXPECTED.items():
            with self.subTest(engine):
                trace, _ = self.traced(engine)
                stages = [one for one in trace.named(stage) if one.category == "stage"]
                thread = "worker" if engine == "transport" else "main"
                self.assertIn(around, [one.parents for one in stages if one.track == thread])
                self.assertLessEqual({"main", "worker"}, {one.track for one in trace.slices})
                for name in counters:
                    self.assertGreater(max(trace.counters[name]), 0, name)
                self.assertGreater(max(trace.counters["host memory"]), 5e6)

    def test_a_trace_agrees_with_the_run_that_it_records(self):
        for device in self.devices():
            trace, _ = self.traced("md", device=device)
            self.assertEqual(step_numbers(trace), list(range(1, 41)))
            self.assertEqual(
                trace.counters["pair-list rebuilds"][-1], self.summary()["list_builds"]
            )
            self.assertIn("write tables", trace.threads.values())
            trace, _ = self.traced("plasma", "--trace-steps=0,1e6", device=device)
            steps = self.summary()["steps"]
            self.assertEqual(step_numbers(trace), list(range(1, steps + 1)))
            self.assertEqual(trace.counters["steps taken"][-1], steps)

    def test_gpu_kernels_and_copies_are_on_streams_and_sum_to_the_profile(self):
        if "gpu" not in self.devices():
            self.skipTest("there is no GPU")
        for engine, (_, stage, kernel, counters) in EXPECTED.items():
            with self.subTest(engine):
                trace, _ = self.traced(engine, "--profile", "--trace-steps=1,1e6", device="gpu")
                on_gpu = [one for one in trace.slices if one.track.startswith("GPU stream")]
                kernels = [one for one in on_gpu if one.name == kernel]
                cost = self.summary()["profile"]["stages"][stage]["kernels"][kernel]
                self.assertEqual(len(kernels), cost["calls"])
                self.assertAlmostEqual(sum(one.seconds() for one in kernels), cost["seconds"], 7)
                # Each step's graph has the kernel, and it starts after the host has launched it.
                steps = [one for one in trace.slices if one.category == "step"]
                each = {"transport": 8, "md": 1, "plasma": 4}[engine]
                self.assertEqual(len(kernels), each * len(steps))
                for step, first in zip(steps, sorted(one.start for one in kernels)[::each]):
                    self.assertGreater(first, step.start - 20_000)
                self.assertLess(
                    kernels[-1].end, max(o.end for o in trace.slices if o.track == "main")
                )
                self.assertTrue(any(o.name == "copy to host" and o.notes["bytes"] for o in on_gpu))
                self.assertNotIn("other", self.summary()["profile"]["stages"])
                for name in [*counters, "GPU memory"]:
                    self.assertGreater(max(trace.counters[name]), 0, name)

    def test_ranks_share_one_clock_and_exchanges_show_beside_kernels(self):
        split = ["--split=1,2", "--set=grid.theta=16"]
        cases = (("md", "positions", "pair_forces", []), ("plasma", None, "sweep", split))
        for engine, name, kernel, options in cases:
            for overlap in (True, False):
                flags = [*options, "--threads=1", *([] if overlap else ["--no-overlap"])]
                self.succeed(mpirun(2) + self.line(engine, TRACE, "--trace-steps=2,5", *flags))
                trace = self.trace()
                ranks = [[one for one in trace.slices if one.rank == rank] for rank in (0, 1)]
                steps = [[one for one in own if one.category == "step"] for own in ranks]
                # Neither rank can end a step before the other has begun it.
                for first, second in zip(*steps, strict=True):
                    self.assertLess(max(first.start, second.start), min(first.end, second.end))
                self.assertEqual(len(steps[0]), 4)
                for own in ranks:
                    hidden = [
                        one
                        for one in own
                        if one.category == "exchange" and name in (None, one.name)
                        if any(k.name == kernel and one.start < k.start < one.end for k in own)
                    ]
                    self.assertGreaterEqual(len(hidden), 4) if overlap else self.assertFalse(hidden)

    def test_a_range_holds_just_its_steps(self):
        for engine in ENGINES:
            with self.subTest(engine):
                trace, _ = self.traced(engine, "--trace-steps=5,9", "--threads=1")
                self.assertEqual(step_numbers(trace), [5, 6, 7, 8, 9])
        _, messages = self.traced("md", "--trace-steps=500,600")
        self.assertIn("nothing was recorded", messages)

    def test_a_trace_ends_at_its_limit_and_the_profile_goes_on(self):
        for limit in (10_000, 30_000):
            trace, messages = self.traced("md", f"--trace-limit={limit // 1000}kB", "--profile")
            self.assertIn("at its limit", messages)
            self.assertLessEqual((self.folder / "run.pftrace").stat().st_size, limit)
            self.assertIn(len(step_numbers(trace)), range(1, 39))
            self.assertEqual(self.summary()["profile"]["work"]["count"], 40)

    def test_an_interrupted_run_leaves_a_readable_trace(self):
        file = self.folder / "run.pftrace"
        for engine, number in zip(ENGINES * 2, [signal.SIGKILL] * 3 + [signal.SIGINT] * 3):
            with self.subTest(engine=engine, signal=number):
                file.unlink(missing_ok=True)
                line = self.line(engine, TRACE, ENDLESS[engine], "--threads=1")
                quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                with subprocess.Popen(line, cwd=self.folder, env={}, **quiet) as process:
                    while not (file.exists() and file.stat().st_size > 20_000):
                        self.assertIsNone(process.poll())
                        time.sleep(0.02)
                    process.send_signal(number)
                self.assertGreater(len(step_numbers(self.trace())), 2)

    def test_a_full_disk_ends_the_trace_and_not_the_run(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

        line = self.line("transport", TRACE, "--threads=1", "--events=100")
        done = subprocess.run(
            line,
            cwd=self.folder,
            preexec_fn=limit_files,
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertIn("the trace ends here: cannot write", done.stderr)
        self.assertEqual(self.summary()["events"], 100)
        self.assertGreater(len(self.trace().slices), 0)

    def test_earlier_files_are_never_lost(self):
        self.traced("md")
        first = (self.folder / "run.pftrace").read_bytes()
        self.refuse(self.line("md", TRACE, "--control=missing"), "missing")
        self.assertEqual((self.folder / "run.pftrace").read_bytes(), first)
        self.traced("md")
        self.assertEqual((self.folder / "run.backup-1.pftrace").read_bytes(), first)
        self.refuse(self.line("plasma", "--trace=case.toml"), "case.toml", ".pftrace")

    def test_bad_options_are_refused(self):
        self.refuse(self.line("md", "--trace=/proc/none/run.pftrace"), "--trace", "cannot write")
        self.refuse(self.line("md", TRACE, "--trace-steps=9,5"), "--trace-steps")
        self.refuse(self.line("md", TRACE, "--trace-limit=0"), "--trace-limit")
        self.refuse(self.line("md", "--trace-steps=1,5"), "--trace FILE")


if __name__ == "__main__":
    unittest.main()
