"""HISTORY."""

from __future__ import annotations

import copy
from bisect import bisect_right
from collections.abc import Sequence
from typing import BinaryIO, overload

import numpy as np

from .configuration import Configuration, atoms_in, names_in, numbers_in, vectors_in
from .files import GrowingFile, reading
from .run import Array

COMPRESSED = 3
COMPRESSED_NAME_BYTES = 6


def line_bytes(key: int) -> int:
    return 35 if key == COMPRESSED else 73


class Trajectory(Sequence[Configuration]):
    """The frames of HISTORY. Each is read when it is asked for, and a slice reads none."""

    def __init__(self, file: GrowingFile, types: Sequence[str], last_step: int | None) -> None:
        self._file = file
        self._types = types
        with reading(file.path):
            counts = file.header.splitlines()[1].split()
            self.key, self._boundary, self.atoms, frames = map(int, counts[:4])
            lines = 4 + self.atoms * (1 if self.key == COMPRESSED else 2 + self.key)
            self._frame_bytes = lines * line_bytes(self.key)
            whole = (file.size - len(file.header)) // self._frame_bytes
            if whole < frames:
                raise ValueError(f"found {whole} whole frames, expected {frames}")
        if last_step is not None:
            # A resumed run may have added frames that the summary does not yet cover.
            with file.open() as stream:
                frames = bisect_right(
                    range(frames), last_step, key=lambda frame: self._seek(stream, frame)[0]
                )
        self._frames = range(frames)

    def _seek(self, stream: BinaryIO, frame: int) -> tuple[int, float]:
        """Reads the frame's first line, with its step and time."""
        stream.seek(len(self._file.header) + frame * self._frame_bytes)
        line = stream.read(line_bytes(self.key))
        if not line.startswith(b"timestep"):
            raise ValueError(f"frame {frame} does not begin with the word timestep")
        words = line.removeprefix(b"timestep").split()
        return int(words[0]), float(words[-1])

    def _read(self, frame: int) -> Configuration:
        with self._file.open() as stream:
            step, time = self._seek(stream, frame)
            lines = stream.read(self._frame_bytes - line_bytes(self.key)).splitlines()
            cell = vectors_in(lines[:3]) if self._boundary else None
            if self.key != COMPRESSED:
                names, *vectors = atoms_in(lines[3:], self.key)
                return Configuration(step, time, names, cell, *vectors)
            numbers = numbers_in(b" ".join(line[COMPRESSED_NAME_BYTES:] for line in lines[3:]))
            positions = numbers.reshape(self.atoms, 4)[:, :3]
            return Configuration(step, time, self._whole_names(lines[3:]), cell, positions)

    def _whole_names(self, lines: Sequence[bytes]) -> Array:
        """A compressed frame cuts names short. Those that only one type can have are restored."""
        cut = [n.encode()[:COMPRESSED_NAME_BYTES].decode(errors="ignore") for n in self._types]
        whole = {c: name for c, name in zip(cut, self._types, strict=True) if cut.count(c) == 1}
        return np.array([whole.get(name, name) for name in names_in(lines)], dtype=str)

    def __len__(self) -> int:
        return len(self._frames)

    @overload
    def __getitem__(self, index: int) -> Configuration: ...

    @overload
    def __getitem__(self, index: slice) -> Trajectory: ...

    def __getitem__(self, index: int | slice) -> Configuration | Trajectory:
        if isinstance(index, slice):
            part = copy.copy(self)
            part._frames = self._frames[index]
            return part
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no frame {index} in a trajectory of {len(self)}")
        return self._read(self._frames[index])

    def __repr__(self) -> str:
        return f"<Trajectory: {len(self)} frames of {self.atoms} atoms, key {self.key}>"
