"""Many strings held as two arrays, so that they can be shared between processes and saved plainly."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from engine.arrays import Ints


@dataclass(frozen=True, eq=False)
class PackedStrings(Sequence[str]):
    """String i is the UTF-8 in `data[offsets[i]:offsets[i + 1]]`."""

    data: Ints
    offsets: Ints

    @classmethod
    def of(cls, strings: Iterable[str]) -> "PackedStrings":
        encoded = [string.encode() for string in strings]
        offsets = np.zeros(len(encoded) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: Any) -> Any:
        position = range(len(self))[index]
        if isinstance(position, range):
            return [self[each] for each in position]
        return self.data[self.offsets[position] : self.offsets[position + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        raw = self.data.tobytes()
        return (raw[start:stop].decode() for start, stop in pairwise(self.offsets.tolist()))


def matches(wanted: Iterable[str], known: Sequence[str]) -> list[int]:
    """The position in `known` of each name, or -1. Case and spacing may differ where that leaves no doubt."""

    def loose(name: str) -> str:
        return " ".join(name.replace("_", " ").casefold().split())

    exact, near = {name: place for place, name in enumerate(known)}, dict[str, int]()
    for name, place in exact.items():
        near[loose(name)] = -1 if loose(name) in near else place
    return [exact.get(name, near.get(loose(name), -1)) for name in wanted]
