"""Keeps long-running processes from growing with each large round that they meet."""

import ctypes
import gc
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class SubjectCache(Generic[Value]):
    """Drops the least recently used, by their number of subjects.

    Unlike a usual cache it makes room before it loads, so that two large rounds are never in memory at once.
    """

    def __init__(self, most_subjects: int, most_items: int) -> None:
        self._most_subjects, self._most_items = most_subjects, most_items
        self._kept: dict[Hashable, tuple[int, Value]] = {}
        self._changing, self._loading = threading.Lock(), threading.RLock()

    def get(self, key: Hashable, subjects: int, load: Callable[[], Value]) -> Value:
        if not (found := self._use(key)):
            with self._loading:  # one at a time: those who want the same then share it
                if not (found := self._use(key)):
                    self._make_room(subjects)
                    found = subjects, load()
                    with self._changing:
                        self._kept[key] = found
        return found[1]

    def _use(self, key: Hashable) -> tuple[int, Value] | None:
        with self._changing:
            if found := self._kept.pop(key, None):
                self._kept[key] = found
            return found

    def _make_room(self, subjects: int) -> None:
        with self._changing:
            was_too_large = False
            while self._kept:
                is_too_large = subjects + sum(size for size, _ in self._kept.values()) > self._most_subjects
                if not is_too_large and len(self._kept) < self._most_items:
                    break
                was_too_large |= is_too_large
                del self._kept[next(iter(self._kept))]
        if was_too_large:
            gc.collect()
            return_free_memory()


def return_free_memory() -> None:
    """glibc keeps what each thread has freed, until it is asked. Other C libraries have no such call, or need."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
