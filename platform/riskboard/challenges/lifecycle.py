"""Creating a challenge, writing its content and publishing it."""

from typing import Any

from django.db import transaction

from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.audit import as_organiser, log_change
from riskboard.challenges.disclosure import part_with_outcomes
from riskboard.challenges.models import (
    Announcement,
    Challenge,
    DeclaredAnalysis,
    Download,
    Image,
    Page,
    Round,
    Task,
)
from riskboard.support import storage
from riskboard.support.errors import Conflict, Forbidden
from riskboard.support.tags import has_text
from scoring.kinds.analysis import Analysis
from scoring.reading.containers import Contents
from scoring.reading.input_file import InputFile
from scoring.reading.wording import quoted
from scoring.refusal import FieldRefusal, Refusal

Content = Page | Announcement | Download | Image | DeclaredAnalysis


@transaction.atomic
def create_challenge(challenge: Challenge, organisers: list[User], by: User | None) -> Challenge:
    """Give it a task next."""
    if by and not by.may_create_challenges:
        raise Forbidden("The site’s administrator decides who may create challenges.")
    challenge.save()
    for user in organisers:
        challenge.organisers.create(user=user)
    log_change(challenge, by, "Created the challenge.")
    return challenge


def edit_details(challenge: Challenge, by: User | None, **details: Any) -> bool:
    """False if nothing changes."""
    with as_organiser(challenge, by):
        changes = {name: value for name, value in details.items() if getattr(challenge, name) != value}
        if not changes:
            return False
        for name in ("overview", "terms"):
            if challenge.is_published and name in changes and not has_text(changes[name]):
                raise FieldRefusal({name: ["A published challenge needs this."]})
        Challenge.objects.filter(pk=challenge.pk).update(**changes)
        log_change(challenge, by, f"Changed: {', '.join(changes).replace('_', ' ')}.")
    return True


def missing_to_publish(challenge: Challenge) -> list[str]:
    missing = []
    if not has_text(challenge.overview):
        missing.append("Write the overview.")
    if not has_text(challenge.terms):
        missing.append("Write the terms that participants accept.")
    if not challenge.rounds.filter(version__isnull=False, opens_at__isnull=False).exists():
        missing.append("Give at least one round its dates and its truth.")
    return missing


def publish_challenge(challenge: Challenge, by: User | None) -> None:
    with as_organiser(challenge, by):
        if missing := missing_to_publish(challenge):
            raise Conflict(*missing)
        if not challenge.is_published:
            challenge.is_published = True
            challenge.save(update_fields=["is_published"])
            log_change(challenge, by, "Published the challenge.")


def save_content(item: Content, by: User | None) -> None:
    with as_organiser(item.challenge, by):
        log_change(item.challenge, by, f"{'Changed' if item.pk else 'Added'} the {item._meta.verbose_name} “{item}”.")
        item.save()


def remove_content(item: Content, by: User | None) -> None:
    with as_organiser(item.challenge, by):
        log_change(item.challenge, by, f"Removed the {item._meta.verbose_name} “{item}”.")
        item.delete()
    if isinstance(item, Download | Image):
        storage.delete_on_commit([item.file])


def offer_download(
    challenge: Challenge, by: User | None, title: str, url: str, file: tuple[str, bytes] | None
) -> list[str]:
    """Gives the parts of the file that could not be searched for the sealed rounds' outcomes."""
    if bool(url) == bool(file):
        raise Refusal("Give either a file or a link.")
    download, unopened = Download(challenge=challenge, title=title, url=url), []
    if file:
        download.file_name, data = file
        contents = Contents(InputFile(*file))
        for round in challenge.rounds.filter(scores=Round.Scores.SEALED):
            if round.truth and (part := part_with_outcomes(contents, round.get_kind(), round.truth)):
                raise Refusal(f"{quoted(part)} holds the outcomes of the {round}, which participants must never get.")
        unopened = contents.unopened
        download.file = storage.store("downloads", data)
    save_content(download, by)
    return unopened


def declare_analysis(task: Task, by: User | None, analysis: Analysis, replaced: DeclaredAnalysis | None = None) -> None:
    """It is tried on the sealed truths now, so that a mistyped column shows at once. One of them must allow it."""
    kind, refusals = task.get_kind(), []
    kind.with_settings(**analysis.settings(kind.settings))
    files = [round.truth for round in task.rounds.filter(scores=Round.Scores.SEALED) if round.truth]
    for file in files:
        try:
            analysis.groups(kind.settings, truths.load(file, kind))
        except Refusal as refusal:
            refusals.append(refusal)
    if files and len(refusals) == len(files):
        raise refusals[0]
    settings = analysis.model_dump(mode="json", exclude_defaults=True)
    save_content(DeclaredAnalysis(pk=replaced.pk if replaced else None, task=task, settings=settings), by)
