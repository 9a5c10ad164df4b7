"""Rate limits on what signed-in people do. They count by person, so a proxy in front changes nothing."""

import time

from django.core.cache import cache

from riskboard.support.errors import TooOften


def count_attempt(action: str, person: int, most: int, seconds: int) -> None:
    key, now = f"attempts:{action}:{person}", time.time()
    recent = [moment for moment in cache.get(key, []) if moment > now - seconds]
    if len(recent) >= most:
        wait = int(recent[0] + seconds - now) + 1
        raise TooOften(f"That is more than {most} {action} in {seconds} seconds. Try again in {wait} seconds.")
    cache.set(key, [*recent, now], seconds)
