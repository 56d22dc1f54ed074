"""Starts the program on several ranks, and kills it at seeded moments."""

import os
import random
import signal
import subprocess
import time


def mpirun(ranks):
    """What goes before the program. It needs no ssh, and no more cores than there are."""
    line = [os.environ["MPIRUN"], "--oversubscribe", "--allow-run-as-root", "--bind-to", "none"]
    line += ["--mca", "plm", "isolated", "--mca", "mpi_yield_when_idle", "1"]
    return [*line, "-x", "OMP_NUM_THREADS=1", "-n", str(ranks)]


def errors_in(stderr):
    return [line for line in stderr.splitlines() if line.startswith("error:")]


def started(line, cwd):
    return subprocess.Popen(
        line, cwd=cwd, env={}, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def wait_until(condition, process):
    """False if the process ends first."""
    while process.poll() is None:
        if condition():
            return True
        time.sleep(0.0001)
    return False


def stamp_of(file):
    try:
        return file.stat().st_mtime_ns
    except FileNotFoundError:
        return None


def draft_of(process, out):
    return out / f".checkpoint.h5.{process.pid}.draft"


def freeze(process):
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)


def freeze_between_checkpoints(process, out):
    while wait_until(lambda: not draft_of(process, out).exists(), process):
        freeze(process)
        if not draft_of(process, out).exists():
            return
        process.send_signal(signal.SIGCONT)


def kill_while_writing(process, out):
    """Freezes the process to see whether the draft is still there, so the kill cannot be late."""
    draft = draft_of(process, out)
    while wait_until(draft.exists, process):
        freeze(process)
        process.send_signal(signal.SIGKILL if draft.exists() else signal.SIGCONT)
        if draft.exists():
            return


def timed_run(test, line, out):
    """The seconds before the run's first checkpoint, and those after it."""
    began = time.monotonic()
    with started(line, out.parent) as process:
        wait_until((out / "checkpoint.h5").exists, process)
        start_up = time.monotonic() - began
        stderr = process.communicate()[1]
    test.assertEqual(process.returncode, 0, stderr)
    return start_up, time.monotonic() - began - start_up


def kill_run(line, out, delay, *, after_checkpoint, while_writing):
    """The process, which has ended by itself if the delay was too long."""
    with started(line, out.parent) as process:
        if after_checkpoint:
            wait_until((out / "checkpoint.h5").exists, process)
        time.sleep(delay)
        kill_while_writing(process, out) if while_writing else process.kill()
        process.communicate()
    return process


def killed_runs(test, line_for, folder, seed):
    """Yields the folder of a run left alone, then 20 of runs that were killed and resumed.

    `line_for(out)` is the command, with frequent checkpoints. Three kills are aimed at the start.
    The others are timed from the first checkpoint, since the start's share of a run depends on the
    machine. Every fourth kill falls while a checkpoint is being written.
    """
    out = folder / "left-alone"
    start_up, rest = timed_run(test, line_for(out), out)
    yield out
    moments = random.Random(seed)
    for number in range(20):
        late, writing = number >= 3, number % 4 == 0
        delay = moments.uniform(0, 0.9) * (rest if late else start_up)
        for attempt in range(20):
            out = folder / f"killed-{number}-{attempt}"
            process = kill_run(
                line_for(out), out, delay, after_checkpoint=late, while_writing=writing
            )
            if process.returncode != 0:
                break
            delay *= 0.7  # the machine is quicker than it was
        test.assertEqual(process.returncode, -signal.SIGKILL)
        test.assertTrue(not writing or draft_of(process, out).exists())
        with started([*line_for(out), "--resume"], folder) as process:
            stderr = process.communicate()[1]
        test.assertEqual(process.returncode, 0, stderr)
        if late:  # a run that began again would also end with the same results
            test.assertIn("note: resuming", stderr)
        test.assertEqual(list(out.glob(".checkpoint*")), [])
        yield out
