"""Rate limits on what signed-in people do. They count by person, so a proxy in front changes nothing."""

import time

from django.core.cache import cache
from django.db import transaction

from riskboard.accounts.models import User
from riskboard.support.errors import TooOften


@transaction.atomic
def count_attempt(action: str, user: User, most: int, seconds: int) -> None:
    """Django's cache and DRF's throttles read and then write, so only the row lock makes parallel attempts add up."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    key, now = f"attempts:{action}:{user.pk}", time.time()
    recent = [moment for moment in cache.get(key, []) if moment > now - seconds]
    if len(recent) >= most:
        wait = int(recent[0] + seconds - now) + 1
        raise TooOften(f"That is more than {most} {action} in {seconds} seconds. Try again in {wait} seconds.")
    cache.set(key, [*recent, now], seconds)
