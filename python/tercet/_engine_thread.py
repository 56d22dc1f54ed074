"""The one thread that all compiled code runs on.

Geant4 ties its state to a thread, and the engines run one at a time. The caller's thread only
waits, so it stays free for Ctrl-C.
"""

from __future__ import annotations

import atexit
import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from tercet.errors import RunError

T = TypeVar("T")

# Geant4's reader recurses, and a thread gets only 2 MiB under `ulimit -s unlimited`.
STACK_BYTES = 64 << 20


def advice_on(error: ImportError) -> str:
    if "version `" not in str(error):
        return "use the Python that they were built for, or build them with pip"
    # Python has already loaded an older copy of a library that an installation brings along.
    lib = Path(__file__).resolve().parents[2]
    own = lib / "tercet" if (lib / "tercet").is_dir() else lib
    return f"start Python with {own} first in LD_LIBRARY_PATH"


def require_engines() -> ModuleType:
    try:
        from tercet import _engines  # noqa: PLC0415 (reading results does not need it)
    except ImportError as error:
        raise RunError(
            f"Tercet's engines cannot be loaded into this Python ({error}); {advice_on(error)}"
        ) from error
    return _engines


class EngineThread:
    def __init__(self) -> None:
        self.lost_geant4 = False
        self._begin()
        os.register_at_fork(after_in_child=self._after_fork)

    def _begin(self) -> None:
        self._lock = threading.Lock()
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None

    def _after_fork(self) -> None:
        if self._thread is not None:
            self.lost_geant4 = require_engines().has_geant4()
            atexit.unregister(self._end)
        self._begin()

    def _serve(self) -> None:
        while True:
            work, future = self._jobs.get()
            try:
                if future.set_running_or_notify_cancel():
                    future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            del work, future

    def _end(self) -> None:
        self.submit(require_engines().close_geant4).result()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        with self._lock:
            if self._thread is None:
                usual = threading.stack_size(STACK_BYTES)
                try:
                    thread = threading.Thread(target=self._serve, name="tercet", daemon=True)
                    thread.start()
                finally:
                    threading.stack_size(usual)
                self._thread = thread
                atexit.register(self._end)
        future: Future[T] = Future()
        self._jobs.put((work, future))
        return future


engine_thread = EngineThread()
