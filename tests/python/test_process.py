"""What a run may do to the Python that calls it."""

import re
import signal
import unittest
from pathlib import Path

from command import GUN, ROOT, WATER
from engines import PLASMA
from in_process import InProcessTest

import tercet

ENDLESS = {
    "transport": f"tercet.transport('{WATER}', **{GUN | {'events': 20_000_000}}, **more)",
    "md": f"tercet.md('{ROOT}/examples/md/argon', steps=10**9, **more)",
    "plasma": "tercet.plasma('case.toml', set={'time.end': 1e5}, **more)",
}


class Process(InProcessTest):
    def test_ctrl_c_saves_the_run_and_leaves_python_usable(self):
        Path("case.toml").write_text(PLASMA)
        for engine, call in ENDLESS.items():
            with self.subTest(engine):
                child = self.start_python(f"""
                    import tercet
                    more = dict(out='{engine}', progress=lambda *_: print('running', flush=True))
                    try:
                        {call}
                    except KeyboardInterrupt:
                        print('interrupted', tercet.transport('{WATER}', **{GUN}).events)
                    """)
                self.assertEqual(child.stdout.readline(), "running\n")
                child.send_signal(signal.SIGINT)
                printed, errors = child.communicate(timeout=300)
                self.assertEqual(child.returncode, 0, errors)
                self.assertIn("interrupted 200", printed)
                self.assertTrue(Path(engine, "checkpoint.h5").is_file())

        stopped = int(tercet.load("md").final["step"])
        more = {"steps": stopped + 30, "device": "auto"}
        resumed = tercet.md(ROOT / "examples/md/argon", out="md", resume=True, **more)
        whole = tercet.md(ROOT / "examples/md/argon", out="whole", **more)
        self.assertLessEqual(resumed.summary["steps"], 31)
        self.assertEqual(resumed.final, whole.final)

    def test_a_crash_in_geant4_is_an_exception(self):
        box = re.search(r'<box name="water_box".*?/>', WATER.read_text())[0]
        self.edited((box, '<tessellated name="water_box"/>')).rename("crash.gdml")
        printed = self.python(f"""
            import faulthandler, tercet
            faulthandler.enable()
            try:
                tercet.transport('crash.gdml', **{GUN})
            except tercet.InputError as error:
                print(error)
            print(tercet.transport('{WATER}', **{GUN}).events)
            """)
        self.assertRegex(printed, r"crash.gdml: Geant4 crashed.*\n200\n")

    def test_python_ends_well_after_turned_volumes(self):
        for name in ("hierarchy", "solids", "materials"):
            self.python(f"""
                import tercet
                tercet.transport('{ROOT}/tests/data/{name}.gdml', **{GUN | {"events": 5}})
                """)

    def test_python_ends_well_in_the_middle_of_another_threads_run(self):
        self.python(f"""
            import threading, tercet
            running = threading.Event()
            more = dict(out='md', progress=lambda *_: running.set())
            threading.Thread(target=lambda: {ENDLESS["md"]}, daemon=True).start()
            assert running.wait(300)
            """)
        self.assertEqual(tercet.load("md").status, "signal")

    def test_python_goes_on_after_a_full_disk(self):
        Path("case.toml").write_text(PLASMA)
        printed = self.python(f"""
            import resource, tercet
            calls = (lambda: tercet.transport('{WATER}', **{GUN}),
                     lambda: tercet.transport('{WATER}', hits='steps', sensitive='water', **{GUN}),
                     lambda: tercet.md('{ROOT}/examples/md/argon', steps=10, out='md'),
                     lambda: tercet.plasma('case.toml'))
            for most in (3000, 9000, resource.RLIM_INFINITY):
                resource.setrlimit(resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))
                for call in calls:
                    try:
                        print(call().status)
                    except tercet.RunError as error:
                        print('full' if 'cannot write' in str(error) else error)
            """)
        self.assertEqual(printed.split(), 8 * ["full"] + 4 * ["completed"])

    def test_a_run_is_silent_and_leaves_the_process_as_it_was(self):
        child = self.start_python(f"""
            import subprocess, tercet
            tercet.transport('{WATER}', **{GUN})
            assert b'/nonexistent' not in subprocess.check_output('env')
            assert 'libmpi' not in open('/proc/self/maps').read()
            """)
        self.assertEqual(child.communicate(timeout=300), ("", ""))
        self.assertEqual(child.returncode, 0)

    def test_a_forked_child_runs_md_and_refuses_transport(self):
        printed = self.python(f"""
            import os, tercet
            def md():
                return tercet.md('{ROOT}/examples/md/argon', steps=20, out='md', device='cpu').final
            final = md()
            tercet.transport('{WATER}', **{GUN})
            if os.fork() == 0:
                print(md() == final)
                try:
                    tercet.transport('{WATER}', **{GUN})
                except tercet.RunError as error:
                    print(error, flush=True)
                os._exit(0)
            os.wait()
            """)
        self.assertRegex(printed, "^True\n.*'spawn'")

    def test_a_checkpoint_that_h5py_has_open_can_be_resumed(self):
        import h5py  # noqa: PLC0415

        tercet.md(tercet.example("argon"), steps=10)
        with h5py.File("argon/checkpoint.h5"):
            self.assertEqual(tercet.md("argon", steps=30, resume=True).summary["steps"], 20)


if __name__ == "__main__":
    unittest.main()
