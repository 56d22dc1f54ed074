"""Runs one of the program's commands in this process, and passes on what it says."""

from __future__ import annotations

import atexit
import logging
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tercet._engine_thread import engine_thread, require_engines
from tercet.errors import InputError, TercetWarning

if TYPE_CHECKING:
    from tercet._engines import Command

Progress = Callable[[int, int], object]

LOOK_SECONDS = 0.05
log = logging.getLogger("tercet")


def warn(message: str) -> None:
    """In the name of the first caller outside this package."""
    package = str(Path(__file__).parent) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, TercetWarning, stacklevel=level)


@dataclass
class Listener:
    verbose: bool = False
    progress: Progress | None = None
    printed: list[str] = field(default_factory=list)
    folder: Path | None = None
    _on_line: bool = False

    def hear(self, command: Command) -> None:
        self.folder = command.take_folder() or self.folder
        for kind, text, done, total in command.take_messages():
            if kind == "progress":
                self._advance(done, total, text)
            else:
                self.end_line()
                self._say(kind, text)

    def end_line(self) -> None:
        if self._on_line:
            print(file=sys.stderr)
        self._on_line = False

    def _advance(self, done: int, total: int, unit: str) -> None:
        if self.verbose:
            print(f"\r{done}/{total} {unit}", end="", file=sys.stderr, flush=True)
            self._on_line = True
        if self.progress is not None:
            self.progress(done, total)

    def _say(self, kind: str, text: str) -> None:
        if kind == "warning":
            warn(text)
        elif kind == "results":
            self.printed.append(text)
            if self.verbose:
                print(text, end="")
        else:
            log.info("%s: %s", kind, text)
            if self.verbose:
                print(f"{kind}: {text}", file=sys.stderr)


def follow(command: Command, future: Future[None], listener: Listener) -> None:
    while not wait([future], LOOK_SECONDS).done:
        listener.hear(command)
    listener.hear(command)


def run_command(words: Sequence[str], listener: Listener) -> Listener:
    if any("\0" in word for word in words):
        raise InputError("found a null character in an option")
    command: Command = require_engines().Command([os.fsencode(word) for word in words])
    future = engine_thread.submit(command.run)
    atexit.register(command.stop)  # in case that this is a daemon thread
    try:
        follow(command, future, listener)
    except BaseException:
        # Ctrl-C, or a callback's error. The run saves itself; a second Ctrl-C ends only the wait.
        command.stop()
        if not future.cancel():
            wait([future])
        raise
    finally:
        atexit.unregister(command.stop)
        listener.end_line()
    future.result()
    return listener
