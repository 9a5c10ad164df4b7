"""Visits every route in the URL configuration, so that a new one cannot be forgotten."""

import io
import re
import zipfile
from itertools import product

from django.db import transaction
from django.urls import get_resolver
from django.urls.resolvers import URLPattern

from leaderboard.models import AnalysisJob
from riskboard.challenges.models import TruthFile
from riskboard.submissions.models import Submission
from riskboard.teams.models import Invitation
from tests.cast import body, browser_of

PARAMETER = re.compile(r"<\w+:(\w+)>|\(\?P<(\w+)>[^)]*\)")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        text = prefix + str(pattern.pattern).strip("^$")
        yield from [text] if isinstance(pattern, URLPattern) else routes(pattern.url_patterns, text)


def values_for(cast, route, name):
    """Fails on a parameter that it does not know."""
    challenge = cast.challenge
    if name == "pk":
        tables = {
            "/truth/": TruthFile.objects,
            "<round:name>/analyses/": AnalysisJob.objects,
            "/analyses/": challenge.analyses,
            "/pages/": challenge.pages,
            "/downloads/": challenge.downloads,
            "/announcements/": challenge.announcements,
            "/invitations/": challenge.invitations,
            "/members/": challenge.participants,
            "/participants/": challenge.participants,
            "/teams/": challenge.teams,
            "/organisers/": challenge.organisers,
            "/tokens/": cast.member.tokens,
            "people/": type(cast.member).objects.filter(pk=cast.member.pk),
        }
        table = next(table for part, table in tables.items() if part in route)
        return list(table.order_by("pk").values_list("pk", flat=True)) or [0]
    if name == "key" and not route.startswith("accounts/"):
        table = Submission if "<uuid:key>" in route else Invitation
        return list(table.objects.order_by("pk").values_list("key", flat=True))
    return {"slug": [challenge.slug], "name": ["validation", "final"], "key": ["k"], "uidb36": ["1"]}[name]


def addresses(cast):
    keys = [str(key) for key in cast.round().submissions.order_by("pk").values_list("key", flat=True)]
    options = ["preview=1", "release=1", "rank_by=" + cast.challenge.get_kind().tradeoff[1], "csv=roc", "csv=forest"]
    options += [f"show={key}&a={key}&b={keys[-1]}&preview=1" for key in keys]
    for route in routes():
        names = [first or second for first, second in PARAMETER.findall(route)]
        shows_scores = ("<round:name>" in route and "organise" not in route) or "<uuid:key>" in route
        for values in product(*(values_for(cast, route, name) for name in names)):
            filled = iter(values)
            path = "/" + PARAMETER.sub(lambda _, filled=filled: str(next(filled)), route)
            yield path
            if shows_scores and "validation" not in path and "organise" not in path:
                yield from (f"{path}?{option}" for option in options[: None if "<round:name>" in route else 2])


def readable(response):
    data = body(response)
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"\n".join(archive.read(name) for name in archive.namelist() if not name.endswith(".zip"))
    return f"{response.status_code} {sorted(response.headers.items())} {data.decode(errors='replace')}"


def walk(cast, user):
    """Each reply as text, by method and address. Whatever a request changes is undone."""
    replies, client = {}, browser_of(user)
    for address in addresses(cast):
        for method in ("get",) if "?" in address or "logout" in address else ("get", "post"):
            with transaction.atomic():
                response = getattr(client, method)(address)
                assert response.status_code < 500, address
                replies[method, address] = readable(response)
                transaction.set_rollback(True)
    return replies
