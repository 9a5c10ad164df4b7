"""How long work lets its caller show progress."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    def __call__(self, items: Sequence[Item], description: str, /) -> Iterable[Item]: ...


def unseen(items: Sequence[Item], description: str) -> Iterable[Item]:
    return items
