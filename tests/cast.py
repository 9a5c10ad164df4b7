"""A challenge with a fixed cast: organiser, member, rival, outsider (who organises another) and visitor."""

from datetime import timedelta

from django.core import mail as django_mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from leaderboard.analyses import analyse_next
from leaderboard.releases import release_round
from riskboard.accounts import mail
from riskboard.accounts.users import set_up_account
from riskboard.challenges import lifecycle, schedule
from riskboard.challenges.models import Challenge
from riskboard.challenges.truths import stage_truth
from riskboard.demo.files import description_pdf, result_zip
from riskboard.organise.structure import add_task, add_usual_rounds
from riskboard.submissions.evaluations import score_next
from riskboard.submissions.uploads import submit
from riskboard.submissions.versions import update_versions
from riskboard.teams import membership
from scoring.kinds.base import load_kind
from scoring.reading.input_file import InputFile
from tests.cohorts import blurred, breasts, cohort, predictions_of, prognoses, responses, truth_of

PDF = description_pdf("Contact: a secret address")


def person(role, **details):
    return set_up_account(f"{role}@example.org", "a long password", name=role.capitalize(), **details)


def browser_of(user):
    client = Client(headers={"Accept-Encoding": "identity"})
    if user:
        client.force_login(user)
    return client


def work():
    """What the workers do, until nothing is left. tests/services runs them as processes."""
    while score_next() or analyse_next():
        pass


def sent_mail():
    mail.deliver()
    return django_mail.outbox


def body(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def as_upload(source):
    return SimpleUploadedFile(source.name, source.data)


def create(challenge, organiser, kind, **protocol):
    lifecycle.create_challenge(challenge, [organiser], organiser)
    add_usual_rounds(add_task(challenge, organiser, load_kind(kind, protocol)), organiser)
    return challenge


class Cast:
    def __init__(self, kind, slug="trial", final=None, validation=None, **protocol):
        self.frames = {
            "risk": {"validation": cohort(300, 1, "v"), "final": cohort(400, 2, "f")},
            "prognosis": {"validation": prognoses(300, 1, "v"), "final": prognoses(400, 2, "f")},
            "binary": {"validation": responses(300, 1, "v"), "final": responses(400, 2, "f")},
            "detection": {"validation": breasts(40, 1, digits=3), "final": breasts(80, 2)},
        }[kind] | {name: frame for name, frame in (("validation", validation), ("final", final)) if frame is not None}
        self.organiser = person("organiser", may_create_challenges=True)
        self.member, self.rival, self.visitor = person("member"), person("rival"), None
        self.outsider = person("outsider", may_create_challenges=True, is_admin=True)
        create(Challenge(slug=f"{slug}-other", title="Other"), self.outsider, kind)
        texts = {"title": "Trial", "overview": "About it", "terms": "Be fair", "needs_approval": False}
        self.challenge = create(Challenge(slug=slug, **texts), self.organiser, kind, **{"replicates": 100} | protocol)
        now = timezone.now()
        for name, frame in self.frames.items():
            self.supply_truth(name, frame)
            schedule.schedule_round(
                self.round(name), self.organiser, opens_at=now - timedelta(1), closes_at=now + timedelta(9)
            )
        lifecycle.publish_challenge(self.challenge, self.organiser)
        self.team, self.rival_team = self.form_team(self.member, "Members"), self.form_team(self.rival, "Rivals")

    def round(self, name="final"):
        return Challenge.objects.get(pk=self.challenge.pk).rounds.get(name=name)

    @property
    def task(self):
        return self.round().task

    def form_team(self, user, name):
        membership.join(self.challenge, user)
        return membership.create_team(self.challenge, user, name)

    def supply_truth(self, name, frame, reason="", by=None):
        round, by = self.round(name), by or self.organiser
        staged = stage_truth(round, by, InputFile.from_frame(truth_of(frame), "truth.csv"))
        update_versions(round.task, by, round.get_kind(), [staged], reason)

    def protocol(self, name="final"):
        return self.round(name).version.get_seeded_kind()

    def change_protocol(self, reason="A correction", **changes):
        update_versions(self.task, self.organiser, self.task.get_kind().with_settings(**changes), reason=reason)

    def result(self, name="final", noise=0.0, table=None):
        table = predictions_of(blurred(self.frames[name], noise)) if table is None else table
        return result_zip(table, self.round(name).get_kind().prediction_file)

    def submit(self, user, name="final", noise=0.0, table=None, **details):
        return submit(self.round(name), user, self.result(name, noise, table), PDF, **details)

    def post_files(self, user, name="final", result=None, description=PDF, **fields):
        files = {"result": as_upload(result or self.result(name)), "description": as_upload(description)}
        return browser_of(user).post(self.api(name, "submissions/"), files | fields)

    def close_and_release(self, reason="", name="final"):
        work()
        schedule.close_round(self.round(name), self.organiser)
        return release_round(self.round(name), self.organiser, reason)

    def page(self, rest=""):
        return f"/challenges/{self.challenge.slug}/{rest}"

    def api(self, name="final", rest=""):
        return f"/api/v1{self.page()}rounds/{name}/{rest}"

    def board(self, name="final", user=None, **query):
        return browser_of(user).get(self.api(name, "leaderboard/"), query).json()

    def listed(self, name="final", user=None, **query):
        return [row["submission"] for row in self.board(name, user, **query)["results"]]
