"""Redis as the cache, without making every request depend on it."""

import time
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

REST_SECONDS = 5


def _forgiving(method: str) -> Any:
    def call(self: "ForgivingRedis", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= ForgivingRedis.retry_at:
            try:
                return getattr(RedisCache, method)(self, *args, **kwargs)
            except RedisError:
                ForgivingRedis.retry_at = time.monotonic() + REST_SECONDS
        return getattr(LocMemCache("while Redis is down", {}), method)(*args, **kwargs)

    return call


class ForgivingRedis(RedisCache):
    """While Redis is down each process counts attempts in its own memory, so rate limits still hold."""

    retry_at = 0.0

    add = _forgiving("add")
    get = _forgiving("get")
    set = _forgiving("set")
    touch = _forgiving("touch")
    delete = _forgiving("delete")
    has_key = _forgiving("has_key")
    incr = _forgiving("incr")
