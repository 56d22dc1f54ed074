"""Keeps hold of a run's files while later runs use its folder."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

SAMPLES, SAMPLE_BYTES = 32, 1024


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong in parsing `path` becomes an InputError that names it."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{path}: the file is missing") from error
    except KeyError as error:
        raise InputError(f"{path}: it is damaged: an entry is missing: {error}") from error
    except (OSError, ValueError, TypeError, IndexError, AttributeError, RuntimeError) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"{path}: cannot read it: {os.strerror(error.errno)}") from error
        raise InputError(f"{path}: it is damaged or cut off: {error}") from error


def backups_in(folder: Path) -> list[Path]:
    """The latest first."""
    return sorted(folder.glob("backup-*"), key=lambda p: (len(p.name), p.name), reverse=True)


class PinnedFile:
    """A file as it is now. It is found again in a backup, and no successor is taken for it.

    It holds no descriptor, so a script can keep thousands of runs.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name
        self.path = folder / name
        with reading(self.path):
            status = self.path.stat()
        self._stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
        self.size = status.st_size
        self.modified = status.st_mtime

    def _is_same(self, stream: BinaryIO) -> bool:
        status = os.fstat(stream.fileno())
        return (status.st_ino, status.st_size, status.st_mtime_ns) == self._stamp

    def _open_at(self, path: Path) -> BinaryIO | None:
        try:
            stream = path.open("rb")
        except (FileNotFoundError, NotADirectoryError):
            return None
        if self._is_same(stream):
            return stream
        stream.close()
        return None

    def _places(self) -> Iterator[Path]:
        yield self.path
        yield from (backup / self._name for backup in backups_in(self._folder))

    def locate(self) -> Path | None:
        """Where it is now, or None if it is gone."""
        with reading(self.path):
            for path in self._places():
                if stream := self._open_at(path):
                    stream.close()
                    return path
        return None

    def is_in_place(self) -> bool:
        return self.locate() == self.path

    def gone(self) -> InputError:
        return InputError(
            f"{self.path}: it has been changed or removed since the run was loaded, and is in no "
            "backup; load the folder again to read what it holds now"
        )

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with reading(self.path):
            stream = next(filter(None, map(self._open_at, self._places())), None)
            if stream is None:
                raise self.gone()
            with stream:
                yield stream


class GrowingFile(PinnedFile):
    """One that a continued run may append to, and whose `header` it may rewrite."""

    def __init__(self, path: Path, header_bytes: int) -> None:
        super().__init__(path.parent, path.name)
        with reading(path), path.open("rb") as stream:
            self.header = stream.read(header_bytes)
            self._digest = self._sampled(stream)

    def _sampled(self, stream: BinaryIO) -> bytes:
        digest = hashlib.sha256()
        first = len(self.header)
        span = max(0, self.size - SAMPLE_BYTES - first)
        for sample in range(SAMPLES + 1):
            start = first + span * sample // SAMPLES
            digest.update(os.pread(stream.fileno(), min(SAMPLE_BYTES, self.size - start), start))
        return digest.digest()

    def _is_same(self, stream: BinaryIO) -> bool:
        if super()._is_same(stream):
            return True
        is_same_file = os.fstat(stream.fileno()).st_ino == self._stamp[0]
        return is_same_file and self._sampled(stream) == self._digest
