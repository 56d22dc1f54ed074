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


def killed_runs(test, line_for, folder, seconds, seed):
    """Yields 20 folders, each of a run that was killed and then resumed to its end.

    `line_for(out)` is the command, with frequent checkpoints, and takes about `seconds` alone.
    Every fourth kill falls while a checkpoint is being written.
    """
    moments = random.Random(seed)
    resumed = 0
    for number in range(20):
        delay = moments.uniform(0.05, 0.9) * seconds
        for attempt in range(20):
            out = folder / f"killed-{number}-{attempt}"
            with started(line_for(out), folder) as process:
                time.sleep(delay)
                kill_while_writing(process, out) if number % 4 == 0 else process.kill()
                process.communicate()
            if process.returncode == -signal.SIGKILL:
                break
            delay *= 0.7  # the machine is quicker than it was
        test.assertEqual(process.returncode, -signal.SIGKILL)
        test.assertTrue(number % 4 != 0 or draft_of(process, out).exists())
        resumed += (out / "checkpoint.h5").exists()
        with started([*line_for(out), "--resume"], folder) as process:
            stderr = process.communicate()[1]
        test.assertEqual(process.returncode, 0, stderr)
        test.assertEqual(list(out.glob(".checkpoint*")), [])
        yield out
    test.assertGreaterEqual(resumed, 5, "too few kills came after a checkpoint")
