"""A whole challenge from a TOML file, through the same functions as the organisers' pages."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from django.db import transaction
from django.forms import BaseForm
from pydantic import Field

from riskboard.accounts.models import User
from riskboard.challenges import lifecycle
from riskboard.challenges.disclosure import warning_for
from riskboard.challenges.models import Challenge, Page
from riskboard.challenges.schedule import schedule_round
from riskboard.challenges.truths import stage_truth
from riskboard.organise import forms
from riskboard.submissions.uploads import add_reference
from riskboard.submissions.versions import update_versions
from scoring.analyses.plan import read_plan
from scoring.reading.input_file import InputFile
from scoring.reading.wording import listed
from scoring.refusal import Refusal
from scoring.schema import Schema


class RoundEntry(Schema):
    opens_at: datetime
    closes_at: datetime
    results_due_at: datetime | None = None
    daily_limit: int | None = Field(None, ge=1, le=10_000)
    total_limit: int | None = Field(None, ge=1, le=10_000)
    truth_is_public: bool = False
    truth: str = ""
    references: dict[str, str] = {}  # name, and prediction file


class PageEntry(Schema):
    title: str
    body: str


class DownloadEntry(Schema):
    title: str
    url: str = ""
    file: str = ""


class ChallengeFile(Schema):
    slug: str
    title: str
    organisers: list[str] = Field(min_length=1)
    summary: str = ""
    overview: str = ""
    terms: str = ""
    needs_approval: bool = True
    time_zone: str = "UTC"
    published: bool = False
    rounds: dict[Literal["validation", "final"], RoundEntry] = {}
    pages: list[PageEntry] = []
    downloads: list[DownloadEntry] = []


@transaction.atomic
def load_challenge(path: Path, say: Callable[[str], None] = print) -> Challenge:
    """`say` gets what the pages would ask the organisers to confirm."""
    plan = read_plan(path)
    given = ChallengeFile.checked(plan.rest)
    values = given.model_dump() | {"kind": plan.kind.name}
    challenge = Challenge(settings=plan.kind.settings.model_dump(mode="json"))
    for form in (forms.NewChallengeForm, forms.DetailsForm):
        _require_valid(form(values, instance=challenge))
    lifecycle.create_challenge(challenge, [_account(email) for email in set(given.organisers)], None)

    def source(name: str) -> InputFile:
        return InputFile.from_path(path.parent / name)

    for name, entry in given.rounds.items():
        round = challenge.rounds.get(name=name)
        dates = entry.model_dump(exclude={"truth", "references"})
        schedule_round(round, None, **{key: _in_zone(value, given.time_zone) for key, value in dates.items()})
        if entry.truth:
            update_versions(challenge, None, plan.kind, stage_truth(round, None, source(entry.truth)))
            round.refresh_from_db()
            if round.truth and (warning := warning_for(round, plan.kind, round.truth)):
                say(f"The {round}’s truth is {'public' if round.truth_is_public else 'private'}. {warning}")
    for analysis in plan.analyses:  # before any score exists, or they would be post hoc
        lifecycle.declare_analysis(challenge, None, analysis)
    for name, entry in given.rounds.items():
        for label, file in entry.references.items():
            add_reference(challenge.rounds.get(name=name), None, label[:80], source(file))
    for content in given.pages:
        page = Page(challenge=challenge)
        _require_valid(forms.PageForm(content.model_dump(), instance=page))
        lifecycle.save_content(page, None)
    for offered in given.downloads:
        _require_valid(forms.DownloadForm(offered.model_dump(exclude={"file"})))
        attached = (Path(offered.file).name, source(offered.file).data) if offered.file else None
        if unopened := lifecycle.offer_download(challenge, None, offered.title, offered.url, attached):
            say(f"Riskboard could not look inside {listed(unopened)} for the final outcomes.")
    if given.published:
        lifecycle.publish_challenge(challenge, None)
    return challenge


def _require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise Refusal(*(f"{field}: {error}" for field, errors in form.errors.items() for error in errors))


def _account(email: str) -> User:
    user = User.objects.filter(email=email.lower()).first()
    if not user:
        raise Refusal(f"The organiser {email} has no account. They must sign up first.")
    return user


def _in_zone(value: Any, zone: str) -> Any:
    return value.replace(tzinfo=ZoneInfo(zone)) if isinstance(value, datetime) and not value.tzinfo else value
