"""What each subject is at the horizon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoring.arrays import Booleans, Floats, Integers

CENSORED, CASE, COMPETING, EVENT_FREE = range(4)


@dataclass(frozen=True)
class Outcomes:
    time: Floats
    event: Integers  # CENSORED, CASE or COMPETING, at whatever time
    horizon: float

    def __len__(self) -> int:
        return len(self.time)

    @cached_property
    def status(self) -> Integers:
        """Censoring at exactly the horizon counts as event-free: cohorts are often cut there."""
        followed = np.where(self.event == CENSORED, self.time >= self.horizon, self.time > self.horizon)
        return np.where(followed, EVENT_FREE, self.event)

    @cached_property
    def is_case(self) -> Booleans:
        return np.equal(self.status, CASE)

    @cached_property
    def is_control(self) -> Booleans:
        return self.status >= COMPETING

    def count(self, status: int) -> int:
        return int(np.count_nonzero(self.status == status))
