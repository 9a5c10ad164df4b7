"""Every form of the site, sent twice as a double click sends it."""

import re
from datetime import timedelta

from django.apps import apps
from django.db import transaction
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from riskboard.accounts.models import ApiToken
from riskboard.challenges import lifecycle, schedule
from riskboard.challenges.models import Challenge
from riskboard.demo.pictures import roc_fan
from riskboard.jobs.models import Job
from riskboard.organise.structure import add_task, add_usual_rounds
from riskboard.submissions.models import Evaluation
from riskboard.teams import invitations, membership, moderation
from scoring.reading.input_file import InputFile
from tests.cast import PDF, as_upload, browser_of, person
from tests.cohorts import truth_of
from tests.forms import Tab, forms_in
from tests.kinds import RISK
from tests.leaderboard.test_secrecy import furnish
from tests.leaderboard.walking import addresses, routes

PASSWORD = "a long password"
TYPED = {
    **dict.fromkeys(("title", "body", "name", "reason", "slug", "name_1", "name_2"), "typed"),
    **dict.fromkeys(("accept_terms", "confirmed", "accepts_probing"), "on"),
    **dict.fromkeys(("password", "oldpassword"), PASSWORD),
    **dict.fromkeys(("password1", "password2"), "another long password"),
    "email": "new@example.org",
    "login": "member@example.org",
    "kind": "risk",
    "scores": "sealed",
    "url": "https://example.org/",
}


def rows():
    tables = (model for model in apps.get_models() if model.__name__ not in ("Session", "RecentPost"))
    found = {model.__name__: list(model._base_manager.order_by("pk").values()) for model in tables}
    for upload in found["Submission"]:
        del upload["last_received_at"]  # a repeat moves it on purpose
    return found


def send(client, cast, form):
    round = "validation" if "validation" in form.action else "final"
    truth = InputFile.from_frame(truth_of(cast.frames[round]), "truth.csv")
    files = {"result": cast.result(round, noise=5), "description": PDF, "truth": truth}
    chosen = {
        name: as_upload(file) for name, file in files.items() if re.search("submit|truth/$|references", form.action)
    }
    if "images/new" in form.action:
        chosen = {"file": as_upload(InputFile("logo.png", roc_fan("risk", 8, 8, 1)))}
    fields = TYPED | {name: value for name, value in form.fields.items() if value or name not in TYPED}
    return client.post(form.action, fields | chosen | {form.buttons[0] or "button": ""})


def test_no_form_does_anything_the_second_time(cast):
    uploads = furnish(cast)
    challenge, mate, joined, newcomer, helper = cast.challenge, *map(person, ("mate", "joined", "newcomer", "helper"))
    invitations.accept(invitations.invite_to_team(challenge, cast.member).key, mate, True)
    invitations.accept(invitations.invite_organiser(challenge, cast.organiser, helper.email).key, helper, True)
    membership.join(challenge, joined)
    moderation.set_disqualified(cast.rival_team, cast.organiser, True, "Two accounts")
    lifecycle.edit_details(challenge, cast.organiser, needs_approval=True)
    membership.join(challenge, person("waiting"))
    Evaluation.objects.filter(submission=uploads[0]).update(state=Job.State.FAILED)
    schedule.close_round(cast.round(), cast.organiser)
    cast.challenge = draft = Challenge.objects.get(slug="trial-other")
    cast.supply_truth("final", cast.frames["final"], by=cast.outsider)
    schedule.schedule_round(cast.round(), None, opens_at=timezone.now(), closes_at=timezone.now() + timedelta(1))
    add_usual_rounds(add_task(draft, None, RISK, "second"), None)
    lifecycle.edit_details(draft, None, overview="About", terms="Terms")
    cast.challenge = challenge

    pages = [address for address in addresses(cast) if not re.search(r"^/api/|\?|\.(zip|csv|json|pdf|html)$", address)]
    pages += [f"/challenges/trial-other/organise/{page}" for page in ("", "final/truth/")]
    worked = set()
    for user in (cast.organiser, cast.member, cast.outsider, joined, newcomer, None):
        for address in pages:
            client = Client(enforce_csrf_checks=True)
            client.cookies = browser_of(user).cookies
            page, cookies = client.get(address), client.cookies.output(header="", sep="\n")
            for form in forms_in(page) if page.status_code == 200 and not page.streaming else []:
                if form.action in worked:
                    continue
                with transaction.atomic():
                    replies = []
                    for _ in range(2):  # the browser drops the first answer, and its cookies
                        client.cookies.clear()
                        for line in cookies.splitlines():
                            client.cookies.load(line)
                        reply = send(client, cast, form)
                        replies.append((reply.status_code, reply.get("Location"), rows()))
                    if replies[0][0] == 302:
                        assert replies[1] == replies[0], form.action
                        worked.add(form.action)
                    transaction.set_rollback(True)

    reached = {resolve(action.partition("?")[0]).route for action in worked}
    posted_to = "new|remove|start|retry|close|release|publish|delete|approve|decline|disqualify|reinstate|set-aside"
    posted_to += (
        "|dates|details|protocol|truth|organisers|join|team|submit|share|withdraw|tokens|revoke|signup|login|email"
    )
    posted_to += "|leave"
    wanted = {route for route in routes() if re.search(f"/({posted_to})/$", route) and not route.startswith("api/")}
    assert wanted - reached == set() and len(reached) > len(wanted) > 30


def test_a_form_filled_in_anew_is_no_repeat_and_a_token_shows_once(cast):
    client = browser_of(cast.member)
    for _ in range(2):
        assert "Copy it now" in Tab(client, "/accounts/tokens/").send(name="laptop", password=PASSWORD)
        assert "Copy it now" not in client.get("/accounts/tokens/").content.decode()
    assert ApiToken.objects.count() == 2


def test_a_refused_button_can_be_pressed_again(cast):
    client, address = browser_of(cast.outsider), "/challenges/trial-other/organise/"
    for _ in range(2):
        page = client.post(f"{address}publish/", headers={"Referer": f"http://testserver{address}"}, follow=True)
        assert page.content.decode().count('class="notice error"') == 1


def test_a_repeat_signs_in_only_the_browser_that_sent_the_first(db, empty_caches):
    person("member")
    first, other = Client(), Client()
    fields = Tab(first, "/accounts/login/").fields | {"login": "member@example.org", "password": PASSWORD}
    other.get("/accounts/login/")
    assert [client.post("/accounts/login/", fields).status_code for client in (first, other)] == [302, 302]
    assert [client.get("/accounts/profile/").status_code for client in (first, other)] == [200, 302]
