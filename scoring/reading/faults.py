"""Gathers everything that is wrong with a file, so that one refusal lists it all."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from scoring.data import Flags, Integers
from scoring.reading.wording import EXAMPLES, first_few
from scoring.refusal import Refusal


@dataclass
class Kind:
    count: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)


class Faults:
    def __init__(self, name: str, lines: Integers) -> None:
        self.name = name
        self.lines = lines
        self.kinds: dict[tuple[str, str], Kind] = defaultdict(Kind)

    def add(self, problem: str, rows: Flags, describe: Callable[[int], str], fix: str) -> None:
        """A fault of these rows. The same problem in several columns becomes one cause."""
        self.add_absent(problem, rows, lambda row: f"line {self.lines[row]}, {describe(row)}", fix)

    def add_absent(self, problem: str, where: Flags, describe: Callable[[int], str], fix: str) -> None:
        """A fault that has no line, such as a subject left out."""
        found = np.flatnonzero(where)
        if len(found):
            kind = self.kinds[problem, fix]
            kind.count += len(found)
            kind.examples += [(index, describe(index)) for index in found[:EXAMPLES].tolist()]

    def refuse_if_any(self) -> None:
        if self.kinds:
            raise Refusal(*(self._cause(problem, kind, fix) for (problem, fix), kind in self.kinds.items()))

    def _cause(self, problem: str, kind: Kind, fix: str) -> str:
        examples = first_few((example for _, example in sorted(kind.examples)), kind.count, "; ")
        return f"{self.name}: {problem}, {kind.count:,} in all: {examples}. {fix}"
