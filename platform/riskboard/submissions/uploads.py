"""Accepting an upload: once this returns, it is on disk and in the queue."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, InterfaceError
from django.utils import timezone

from riskboard.accounts.models import User, Viewer
from riskboard.accounts.rate_limits import count_attempt
from riskboard.challenges import truths
from riskboard.challenges.audit import as_organiser, locked, log_change, require_organiser
from riskboard.challenges.models import Round, RoundVersion
from riskboard.jobs.dispatch import wake
from riskboard.jobs.queues import SCORING
from riskboard.submissions.descriptions import withdraw_earlier_descriptions
from riskboard.submissions.models import NEWEST_FIRST, Arrival, Evaluation, Submission
from riskboard.submissions.moderation import tell_team
from riskboard.submissions.quotas import require_quota
from riskboard.support import storage
from riskboard.support.errors import Forbidden, is_database_outage
from riskboard.support.tags import in_utc
from riskboard.teams.membership import require_good_standing, team_of
from riskboard.teams.models import Team
from riskboard.teams.names import normalised_name
from scoring.predictions import PRIMARY_TRACK, Predictions
from scoring.reading.archive import as_zip
from scoring.reading.input_file import InputFile
from scoring.reading.wording import quoted
from scoring.refusal import FieldRefusal, Refusal
from scoring.reports.manifest import sha256
from scoring.upload_checks import check_upload

ATTEMPTS_A_MINUTE = 60
LONGEST_CHECK = timedelta(minutes=2)

# Fewer than the threads for uploads, so that while others queue for a thread some wait here, with an Arrival.
_checking = threading.Semaphore(2)
log = logging.getLogger(__name__)


def uploading_team(round: Round, user: Viewer, name: str = "") -> Team:
    """Whose entry this person's upload would be. Only organisers `name` a team, and only in a round that they run."""
    challenge = round.challenge
    if not round.is_run_by_organisers:
        if name and challenge.is_organised_by(user):
            raise Forbidden(f"In the {round} teams upload for themselves, so organisers cannot upload for one.")
        team = team_of(challenge, user)
        if name and normalised_name(name) != normalised_name(team.name):
            raise Forbidden("You can upload only for your own team.")
        return team
    if not challenge.is_organised_by(user):
        raise Forbidden(f"In the {round} the organisers run each algorithm, and upload for its team.")
    named = next((each for each in challenge.teams.all() if normalised_name(each.name) == normalised_name(name)), None)
    if not named:
        raise FieldRefusal(
            {"team": [f"No team is called {quoted(name)}." if name else "Name the team that this is for."]}
        )
    if named.disqualified_for:
        raise Forbidden(f"The team {named} is disqualified: {named.disqualified_for}")
    return named


def submit(
    round: Round,
    user: User,
    result: InputFile,
    description: InputFile | None,
    received_at: datetime | None = None,
    team: str = "",
    **details: Any,
) -> Submission:
    """The time that counts is when the files had arrived (by default now), however long their checks take.

    Organisers name the `team`, and need no description.
    """
    received_at = received_at or timezone.now()
    count_attempt("uploads", user, ATTEMPTS_A_MINUTE, 60)
    owner = uploading_team(round, user, team)
    if round.is_run_by_organisers:
        details |= {"by_organisers": True, "description_is_public": False}  # that choice is the team's alone
    elif not description:
        raise FieldRefusal({"description": ["This field is required."]})
    hashes = sha256(result.data), sha256(description.data) if description else ""
    if round.phase_at(received_at) != "open" and (repeated := _repeated(round, owner, hashes, details)):
        return repeated  # a retry of an upload that made the deadline
    version = _require_open(round, owner, received_at)
    arrival = round.arrivals.create(at=received_at)
    try:
        predictions = _check_files(round, version, result, description)
        submission = _draft(version, predictions, received_at, team=owner, sender=user, **details)
        with _files_kept_if_saved(submission, result, description), locked(round.challenge, round):
            if uploading_team(round, user, team) != owner:
                raise Forbidden("Your team changed during the upload. Upload again.")
            owner.refresh_from_db()
            _require_open(round, owner, received_at)
            if repeated := _repeated(round, owner, hashes, details):
                # Another upload may be in its checks, and must not pass this later one.
                repeated.last_received_at = max(repeated.last_received_at, received_at)
                repeated.save(update_fields=["last_received_at"])
                return repeated
            require_quota(round, owner, submission.get_track(), received_at)
            submission.notes += [*withdraw_earlier_descriptions(submission), *_place_among_earlier(submission)]
            Team.objects.filter(pk=owner.pk).update(has_submitted=True)
            _enqueue(round, submission)
            if submission.by_organisers:
                log_change(round.challenge, user, f"Uploaded for {owner} in the {round}: SHA-256 {submission.sha256}.")
                tell_team(submission, f"The organisers have uploaded your algorithm’s predictions to the {round}.")
    finally:
        # An arrival lapses by itself, so failing to delete it must not hide that the upload was saved.
        with suppress(DatabaseError, InterfaceError):
            arrival.delete()
    log.info("Accepted submission %s", submission.key)
    return submission


def check_only(round: Round, user: User, result: InputFile, description: InputFile | None, team: str = "") -> list[str]:
    """Every check of an upload, and what its receipt would say. Nothing is kept, scored or used up."""
    now = timezone.now()
    count_attempt("checks", user, ATTEMPTS_A_MINUTE, 60)
    owner = uploading_team(round, user, team)
    version = _require_open(round, owner, now)
    predictions = _check_files(round, version, result, description)
    track = version.get_kind().track(predictions)
    require_quota(round, owner, track, now)
    unseen = [] if description else ["No description was sent, so none was checked."]
    return [*predictions.notes, track.meaning, *unseen]


def _check_files(round: Round, version: RoundVersion, result: InputFile, description: InputFile | None) -> Predictions:
    # Only rounds whose templates teams can get, or a refusal would tell which ids another has.
    others = round.challenge.rounds.filter(task=round.task_id, uploads_by=Round.UploadsBy.TEAMS).exclude(pk=round.pk)
    known = [other.truth for other in others.select_related("truth") if other.truth and other.has_opened]
    subject_index = truths.subject_index(version.kind, version.truth, known)
    with _checking:
        return check_upload(version.get_kind(), subject_index, result, description)


def is_checking(round: Round) -> bool:
    """An upload that made the deadline may be queueing behind one to any round, so all those from before it count.

    An arrival outlives a web process that is killed, so an old one no longer does.
    """
    recent = Arrival.objects.filter(at__gt=timezone.now() - LONGEST_CHECK)
    return round.closes_at is not None and recent.filter(at__lt=round.closes_at).exists()


def add_reference(round: Round, by: User | None, name: str, result: InputFile) -> Submission:
    """A baseline: shown and comparable, but not ranked."""
    if by:
        require_organiser(round.challenge, by)
    if not (version := round.version):
        raise Refusal(f"Give the {round} its truth first.")
    predictions = version.get_kind().read_predictions(result, truths.subject_index(version.kind, version.truth))
    submission = _draft(version, predictions, timezone.now(), sender=by, algorithm=name)
    with (
        _files_kept_if_saved(submission, as_zip(result, version.get_kind().prediction_file)),
        as_organiser(round.challenge, by, round),
    ):
        if any(
            normalised_name(each.algorithm) == normalised_name(name)
            for each in round.submissions.filter(team=None).eligible()
        ):
            raise Refusal(f"The {round} has a reference entry called “{name}”. Set that aside, or choose another name.")
        submission.is_post_hoc = Evaluation.objects.of_teams_in(round).exists()
        log_change(round.challenge, by, f"Added the reference entry “{name}” to the {round}.")
        _enqueue(round, submission)
    return submission


def _draft(version: RoundVersion, predictions: Predictions, moment: datetime, **fields: Any) -> Submission:
    fields |= {"received_at": moment, "last_received_at": moment}
    track, notes = version.get_kind().track(predictions).key, list(predictions.notes)
    return Submission(round_id=version.round_id, checked_against=version, track=track, notes=notes, **fields)


@contextmanager
def _files_kept_if_saved(
    submission: Submission, result: InputFile, description: InputFile | None = None
) -> Iterator[None]:
    """Files first, so that no row ever names a missing one."""
    may_be_saved = True
    try:
        submission.result_file = storage.store("results", result.data)
        if description:
            submission.description_file = storage.store("descriptions", description.data)
        yield
    except Exception as error:
        may_be_saved = is_database_outage(error)  # the commit's reply may be all that was lost; the sweep will see
        raise
    finally:
        if submission.pk is None or not may_be_saved:
            storage.delete(submission.result_file, submission.description_file)


def _enqueue(round: Round, submission: Submission) -> None:
    submission.save()
    if submission.track == PRIMARY_TRACK.key and round.version:
        Evaluation.objects.create(submission=submission, version=round.version)
        wake(SCORING)


def _repeated(round: Round, team: Team, hashes: tuple[str, str], details: dict[str, Any]) -> Submission | None:
    """A double click or a retry: the same upload as one that counts. A, B and A again is no repeat."""
    description = {"description_file__endswith": hashes[1]} if hashes[1] else {"description_file": ""}
    same = {"result_file__endswith": hashes[0], **description, **details}
    counted = round.submissions.filter(team=team).counted()
    return counted.filter(checked_against=round.version, **same).first()


def _require_open(round: Round, team: Team, moment: datetime) -> RoundVersion:
    require_good_standing(team)
    phase = round.phase_at(moment)
    if phase == "open" and round.version:
        return round.version
    if phase == "upcoming" and round.opens_at:
        raise Refusal(f"The {round} opens on {in_utc(round.opens_at)}.")
    if phase != "unscheduled" and round.closes_at:
        raise Refusal(f"The {round} closed on {in_utc(round.closes_at)}, so this upload was not accepted.")
    raise Refusal(f"The {round} is not open yet.")


def _place_among_earlier(submission: Submission) -> list[str]:
    rivals = Submission.objects.filter(round=submission.round_id, team=submission.team, track=submission.track)
    if rivals.eligible().filter(last_received_at__gt=submission.received_at).exists():  # its checks were quicker
        return [f"{submission.get_track().meaning} An upload that arrived later has already replaced it."]
    earlier = rivals.eligible().filter(received_at__lte=submission.received_at).order_by(*NEWEST_FIRST).first()
    replaced = (
        f"{'the' if submission.by_organisers else 'your'} upload whose SHA-256 starts with {earlier.sha256[:8]}"
        if earlier
        else "nothing"
    )
    return [f"{submission.get_track().meaning} It replaces {replaced}."]
