import re
from datetime import UTC, datetime
from uuid import UUID

import numpy as np
import pytest
import time_machine
from django.core.cache import caches
from django.db import connection, transaction

from leaderboard.analyses import start_analyses
from leaderboard.models import AnalysisJob
from riskboard.accounts.tokens import issue_token
from riskboard.challenges.content import declare_analysis, offer_download, save_content
from riskboard.challenges.images import add_image
from riskboard.challenges.models import Announcement, Page, Round, TruthFile
from riskboard.challenges.truths import stage_truth
from riskboard.demo.pictures import roc_fan
from riskboard.jobs.models import Job
from riskboard.submissions.models import Evaluation, Submission
from riskboard.submissions.uploads import add_reference
from riskboard.teams import invitations, moderation
from riskboard.teams.models import Invitation
from scoring.kinds.risk.analysis import RiskAnalysis
from scoring.reading.input_file import InputFile
from tests.cast import Cast, browser_of, sent_mail, work
from tests.cohorts import cohort, predictions_of, truth_of
from tests.kinds import METRICS
from tests.leaderboard.walking import walk
from tests.shapes import Shaped

NEW_YEAR = datetime(2030, 1, 1, tzinfo=UTC)
OUTSIDERS = ("visitor", "rival", "member", "outsider")
PLANTED_TIME, PLANTED_COVARIATE = 1.8675309, "qzxplanted"


def furnish(cast):
    """Something of everything, so that every route has something to show."""
    challenge, organiser = cast.challenge, cast.organiser
    save_content(Page(challenge=challenge, title="Data", body="Text"), organiser)
    moderation.announce(Announcement(challenge=challenge, title="News", body="Text"), organiser)
    offer_download(challenge, organiser, "Images", "", InputFile("images.txt", b"pixels"))
    add_image(challenge, organiser, "logo", "Logo", roc_fan("risk", 8, 8, 1))
    declare_analysis(cast.task, organiser, RiskAnalysis(name="Qzxanalysis", group_by="site"))
    invitations.invite_to_team(challenge, cast.member)
    issue_token(cast.member, "laptop")
    cast.submit(cast.member, "validation")
    uploads = [
        cast.submit(user, noise=noise) for user, noise in ((cast.member, 0.9), (cast.member, 0.1), (cast.rival, 0.5))
    ]
    uploads.append(add_reference(cast.round(), organiser, "Baseline", cast.result(noise=2)))
    stage_truth(cast.round(), organiser, InputFile.from_frame(truth_of(cast.frames["final"]), "unconfirmed.csv"))
    start_analyses(cast.round(), organiser)
    work()
    return uploads


def plant(submission, value):
    """Gives an evaluation a number that occurs nowhere else, and returns the forms in which it may show."""
    evaluation = submission.evaluations.filter(version=Round.objects.get(pk=submission.round_id).version).get()
    evaluation.summary["metrics"]["brier"]["estimate"] = value
    evaluation.summary["metrics"][evaluation.version.protocol.rank_by]["upper"] = value
    for key in ("roc", "roc:pooled"):
        evaluation.curves[key]["y"][50] = round(value + 0.01, 3)
    evaluation.save()
    evaluation.version.round.bump_revision()
    return [METRICS["brier"].show(value), f"{value + 0.01:.4g}"]


def where(replies, secrets):
    return [address for address, text in replies.items() if any(secret in text for secret in secrets)]


@time_machine.travel(NEW_YEAR, tick=False)  # or a time's digits could pass for a secret
@pytest.mark.parametrize("seed", [None, 987654321])
def test_no_route_or_email_gives_a_secret_away(db, empty_caches, seed):
    final = cohort(400, 2, "f").replace("west", PLANTED_COVARIATE)
    final.loc[0, "time"] = PLANTED_TIME
    cast = Cast("risk", final=final, seed=seed)
    superseded, *counted = furnish(cast)
    hidden_for_good = plant(superseded, 7.654)
    sealed = [form for each, value in zip(counted, (6.543, 5.432, 4.321), strict=True) for form in plant(each, value)]
    secondary = AnalysisJob.objects.last().result["groups"][0]["entries"][0]["report"]["metrics"]["tauc"]["estimate"]
    unrounded = counted[0].evaluations.get().summary["metrics"]["tauc"]["estimate"]
    never = [
        *hidden_for_good,
        str(PLANTED_TIME),
        PLANTED_COVARIATE,
        "Qzxanalysis",
        str(secondary)[:9],
        str(unrounded)[:9],
    ]
    never += [cast.round().truth.salt, *(str(cast.round(name).version.seed) for name in ("validation", "final"))]

    seen_by_organiser = walk(cast, cast.organiser)
    assert [secret for secret in never + sealed if not where(seen_by_organiser, [secret])] == []
    for role in OUTSIDERS:
        assert where(walk(cast, getattr(cast, role)), never + sealed) == [], role

    cast.close_and_release()
    seen_by_organiser = walk(cast, cast.organiser)
    assert [secret for secret in never if not where(seen_by_organiser, [secret])] == []
    for role in OUTSIDERS:
        replies = walk(cast, getattr(cast, role))
        assert where(replies, never) == [], role
        assert [secret for secret in sealed if not where(replies, [secret])] == [], role
        assert bool(where(replies, ["a secret address"])) == (role in ("member", "rival"))
    emails = {place: str(message.message()) for place, message in enumerate(sent_mail())}
    assert len(emails) == 4 and where(emails, never + sealed) == []


@time_machine.travel(NEW_YEAR, tick=False)
def test_no_route_gives_a_secret_away_in_a_challenge_of_every_shape(db, empty_caches):
    cast = Shaped()
    padded = predictions_of(cast.frames["external"]).assign(qzxheading=1)
    final, replaced = cast.submit(cast.member, noise=0.2), cast.submit_for(cast.team, noise=1)
    external, response = cast.submit_for(cast.team, table=padded), cast.submit(cast.rival, "response-final")
    work()
    sealed = {
        "final": plant(final, 6.543),
        "external": plant(external, 5.432),
        "response-final": plant(response, 4.321),
    }
    never = [*plant(replaced, 7.654), "qzxid", "qzxheading"]
    never += [secret for name in sealed for secret in (cast.round(name).truth.salt, str(cast.round(name).version.seed))]

    def leaks(roles):
        hidden = never + [form for forms in sealed.values() for form in forms]
        seen_by_organiser = walk(cast, cast.organiser, "^(?!.*(export|template|record|uuid:))")
        assert [secret for secret in hidden if not where(seen_by_organiser, [secret])] == []
        return [
            address
            for role in roles
            for address in where(walk(cast, getattr(cast, role), "/organise/|^accounts"), hidden)
        ]

    cast.close_and_release()
    del sealed["final"]
    work()
    assert cast.round("benchmark").phase == "open" and leaks(["member"]) == []

    cast.close_and_release(name="external")
    del sealed["external"]
    cast.supply_truth("final", cast.frames["final"][9:], "A correction that is not released yet")
    work()
    sealed["corrected"] = plant(final, 3.219)
    assert leaks(OUTSIDERS) == []
    assert "5.432" in browser_of(None).get(cast.page("cohorts/")).content.decode()


def test_a_team_sees_the_same_under_two_truths(db, empty_caches):
    """In the second, other subjects are cases and are excluded, and the scoring of one upload fails."""
    first = cohort(400, 2, "f")
    second = cohort(400, 9, "f", rate=0.2).assign(risk=first["risk"], primary=np.arange(400) % 3 > 0)
    views = []
    for final in (first, second):
        with time_machine.travel(NEW_YEAR, tick=False), transaction.atomic():
            restart_ids()
            cast = Cast("risk", final=final, seed=5)
            uploads = furnish(cast)
            if final is second:
                Evaluation.objects.filter(submission=uploads[1]).update(state=Job.State.FAILED)
            for number, submission in enumerate(Submission.objects.order_by("pk")):
                Submission.objects.filter(pk=submission.pk).update(key=UUID(int=number))
            Invitation.objects.update(key="invitation")
            TruthFile.objects.update(commitment="the one thing that may differ")
            replies = walk(cast, cast.member)
            replies["refused"] = cast.post_files(
                cast.member, result=cast.result(table=final[["id", "risk"]][5:])
            ).content.decode()
            views.append({address: without_randomness(text) for address, text in replies.items()})
            transaction.set_rollback(True)
        for cache in caches.all():
            cache.clear()
    assert [address for address in views[0] if views[0][address] != views[1][address]] == []
    assert "missing" in views[0]["refused"]


def restart_ids():
    if connection.vendor == "postgresql":  # its sequences outlive a rollback
        connection.cursor().execute("SELECT setval(oid::regclass, 1000) FROM pg_class WHERE relkind = 'S'")


def without_randomness(text):
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"|/invitations/[\w-]{32}/|"key":"[\w-]{32}"', "", text)


@pytest.mark.parametrize("role", OUTSIDERS)
def test_only_organisers_get_past_an_organisers_address(cast, role):
    final = cast.frames["final"]
    furnish(cast)
    replies = walk(cast, getattr(cast, role))
    guarded = {key: text for key, text in replies.items() if re.search("/organise/|/(close|release|export)/$", key[1])}
    turned_away = r"40[1345] |302 .*'/accounts/login/"
    assert len(guarded) > 100
    assert [key for key, text in guarded.items() if not re.match(turned_away, text)] == []
    assert bool(where(replies, [final["id"][0]])) == (role in ("member", "rival"))
