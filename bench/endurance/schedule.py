"""The order, moments and strengths of the faults, which follow from the seed alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

_ROUGH_FAULTS = 70
_CALM_FAULTS = 60


@dataclass(frozen=True)
class Step:
    fault: str
    pause: float
    seconds: float
    dice: int
    calm: bool

    @property
    def strikes_readers(self) -> bool:
        return not self.calm and self.dice % 4 == 0

    def __str__(self) -> str:
        return f"{self.fault} after {self.pause:.2f} s, for {self.seconds:.2f} s ({self.dice})"


def steps(seed: str, fatal: Sequence[str], passing: Sequence[str]) -> Iterator[Step]:
    """Starts with one fault of each kind, and never ends.

    Calm stretches have only faults that a process outlives, since a restart would hide a leak.
    """
    random = Random(seed)
    rough, calm = _shuffled([*fatal, *passing], random), _shuffled(passing, random)
    for faults, count in cycle([(rough, _ROUGH_FAULTS), (calm, _CALM_FAULTS)]):
        for fault in islice(faults, count):
            pause, seconds = random.uniform(0, 1), random.uniform(1, 2)
            yield Step(fault, pause, seconds, random.randrange(1 << 16), faults is calm)


def _shuffled(faults: Sequence[str], random: Random) -> Iterator[str]:
    while True:
        yield from random.sample(faults, len(faults))
