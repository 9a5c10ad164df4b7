"""Visits every route in the URL configuration, so that a new one cannot be forgotten."""

import io
import re
import zipfile
from itertools import product

from django.db import transaction
from django.urls import get_resolver
from django.urls.resolvers import URLPattern

from leaderboard.models import AnalysisJob
from riskboard.challenges.models import DeclaredAnalysis, TruthFile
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
            "/analyses/": DeclaredAnalysis.objects,
            "/pages/": challenge.pages,
            "/images/": challenge.images,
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
    rounds = list(challenge.rounds.values_list("name", flat=True))
    return {"slug": [challenge.slug], "name": rounds, "key": ["k"], "uidb36": ["1"]}[name]


def addresses(cast, skipped=""):
    sealed = Submission.objects.filter(round__challenge=cast.challenge, round__scores="sealed")
    keys = [str(key) for key in sealed.order_by("pk").values_list("key", flat=True)]
    options = ["preview=1", "release=1", "rank_by=" + cast.task.get_kind().tradeoff[1], "csv=roc", "csv=forest"]
    options += [f"show={key}&a={key}&b={keys[-1]}&preview=1" for key in keys]
    for_tasks = [
        f"task={task.name}&preview=1{csv}" for task in cast.challenge.tasks.all() for csv in ("", "&csv=forest-1")
    ]
    for route in (route for route in routes() if not skipped or not re.search(skipped, route)):
        names = [first or second for first, second in PARAMETER.findall(route)]
        shows_scores = ("<round:name>" in route and "organise" not in route) or "<uuid:key>" in route
        for values in product(*(values_for(cast, route, name) for name in names)):
            filled = iter(values)
            path = "/" + PARAMETER.sub(lambda _, filled=filled: str(next(filled)), route)
            yield path
            if shows_scores and "validation" not in path and "organise" not in path:
                own = options if re.search("/(charts|compare)/", route) else options[:5]
                yield from (f"{path}?{option}" for option in own[: None if "<round:name>" in route else 2])
            if re.search("/(cohorts|evaluation)/", route):
                yield from (f"{path}?{option}" for option in for_tasks)


def readable(response):
    data = body(response)
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"\n".join(archive.read(name) for name in archive.namelist() if not name.endswith(".zip"))
    return f"{response.status_code} {sorted(response.headers.items())} {data.decode(errors='replace')}"


def walk(cast, user, skipped=""):
    """Each reply as text, by method and address. Whatever a request changes is undone. `skipped` matches routes."""
    replies, client = {}, browser_of(user)
    for address in addresses(cast, skipped):
        for method in ("get",) if "?" in address or "logout" in address else ("get", "post"):
            with transaction.atomic():
                response = getattr(client, method)(address)
                assert response.status_code < 500, address
                replies[method, address] = readable(response)
                transaction.set_rollback(True)
    return replies
