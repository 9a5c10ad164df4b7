"""Gathers everything that is wrong with a file, so that one refusal lists it all."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from scoring.arrays import Booleans, Integers
from scoring.reading.wording import EXAMPLES, first_few
from scoring.refusal import Refusal


@dataclass
class Problem:
    count: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)


class RowErrors:
    def __init__(self, name: str, lines: Integers) -> None:
        self.name = name
        self.lines = lines
        self.problems: dict[tuple[str, str], Problem] = defaultdict(Problem)

    def add(self, problem: str, rows: Booleans, describe: Callable[[int], str], fix: str) -> None:
        """A fault of these rows. The same problem in several columns becomes one cause."""
        self.add_absent(problem, rows, lambda row: f"line {self.lines[row]}, {describe(row)}", fix)

    def add_absent(self, problem: str, where: Booleans, describe: Callable[[int], str], fix: str) -> None:
        """A fault that has no line, such as a subject left out."""
        found = np.flatnonzero(where)
        if len(found):
            tally = self.problems[problem, fix]
            tally.count += len(found)
            tally.examples += [(index, describe(index)) for index in found[:EXAMPLES].tolist()]

    def refuse_if_any(self) -> None:
        if self.problems:
            raise Refusal(*(self._cause(problem, tally, fix) for (problem, fix), tally in self.problems.items()))

    def _cause(self, problem: str, tally: Problem, fix: str) -> str:
        examples = first_few((example for _, example in sorted(tally.examples)), tally.count, "; ")
        return f"{self.name}: {problem}, {tally.count:,} in all: {examples}. {fix}"
