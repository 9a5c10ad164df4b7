"""A new truth or protocol: a new round version, and everything scored again."""

import logging
from collections.abc import Sequence

from django.urls import reverse
from django.utils import timezone

from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.audit import as_organiser, log_change, log_public_change, require_data
from riskboard.challenges.disclosure import check_downloads
from riskboard.challenges.models import Challenge, Round, Task, TruthFile
from riskboard.challenges.separation import RoundTruth, require_separation, still_sealed_with
from riskboard.jobs.dispatch import wake
from riskboard.jobs.models import UNFINISHED, Job
from riskboard.jobs.queues import SCORING
from riskboard.submissions.models import Evaluation
from riskboard.support import storage
from riskboard.support.errors import Conflict
from scoring.alignment import new_subjects
from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.settings import KindSettings
from scoring.predictions import PRIMARY_TRACK
from scoring.reading.table import snake_case
from scoring.refusal import Refusal
from scoring.reports.report import SCORING_VERSION

FEWEST_REPLICATES = 100
CHANGED_MEANWHILE = "Another organiser changed a protocol, a round or a truth meanwhile. Look again."
UPGRADED = "The scoring software was upgraded."

log = logging.getLogger(__name__)


def update_versions(
    task: Task, by: User | None, kind: AnyKind, staged: Sequence[TruthFile] = (), reason: str = ""
) -> bool:
    """`kind` holds the protocol of all the task's rounds, and each `staged` file becomes its round's truth.

    False if neither changes. A benchmark keeps to its release.
    """
    challenge = task.challenge
    before = challenge_state(challenge)
    files = check_update(task, kind, staged)  # slow, so outside the lock
    for file in staged:
        file.ids_file = storage.store("ids", kind.write_template(truths.load(file, kind).ids))
    with as_organiser(challenge, by):
        require_data(challenge)
        settings_before = task.settings
        task.refresh_from_db(fields=["settings"])
        if (challenge_state(challenge), task.settings) != (before, settings_before):
            raise Conflict(CHANGED_MEANWHILE)
        if differences := _differences(task.protocol, kind.settings):
            log_change(challenge, by, f"Changed the protocol{task.qualifier}: {differences}.", reason)
        task.settings = kind.settings.model_dump(mode="json")
        task.save(update_fields=["settings"])
        waiting = TruthFile.objects.filter(pk__in=[file.pk for file in staged], confirmed_at=None)
        if waiting.update(confirmed_at=timezone.now()) != len(staged):
            raise Conflict("This file has been confirmed or replaced meanwhile.")
        TruthFile.objects.bulk_update(staged, ["columns", "digests", "ids_file"])
        for round in challenge.rounds.filter(pk__in=files):
            round.truth = files[round.pk]
            if changes := changes_to(round, kind, round.truth):
                kept = (
                    round.truth if not round.version or _is_new_truth(round, kind, round.truth) else round.version.truth
                )
                next_version(round, by, kind, kept, changes, reason)
            elif round.truth in staged:
                log_change(
                    challenge, by, f"Changed the covariates of the {round}; its outcomes and scores stand.", reason
                )
            round.save(update_fields=["truth"])
        follow_releases(challenge, by)
    return bool(differences or staged)


def check_update(task: Task, kind: AnyKind, staged: Sequence[TruthFile]) -> dict[int, TruthFile]:
    """Each round's truth, by the round's id, if all can be evaluated under the protocol."""
    if kind.settings.replicates < FEWEST_REPLICATES:
        raise Refusal(f"Intervals need at least {FEWEST_REPLICATES} resamples.")
    rounds = task.rounds.filter(follows=None).in_bulk()
    files = {pk: round.truth for pk, round in rounds.items() if round.truth}
    files |= {file.round_id: file for file in staged}
    for pk, file in files.items():
        try:
            truths.with_columns(kind, file.columns).prepare(truths.load(file, kind))
        except Refusal as refusal:
            raise Refusal(*(f"{rounds[pk].heading}: {cause}" for cause in refusal.causes)) from None
    for file in staged:
        round, truth = rounds[file.round_id], truths.load(file, kind)
        file.digests = truths.covariate_digests(truth)
        if (
            round.is_released
            and round.truth
            and new_subjects(truths.subject_index(kind.name, round.truth).ids, truth.ids)
        ):
            raise Refusal("The round is released, so it cannot gain subjects: no team could predict for them.")
        if round.is_sealed:
            check_downloads(round, kind, file)
    # Naming the column of people can show an overlap in truths that passed before.
    names_people = kind.settings.cluster_column not in ("", task.protocol.cluster_column)
    proposed = [RoundTruth(rounds[pk], file, kind) for pk, file in files.items()]
    for each in proposed:
        if each.file in staged or names_people:
            require_separation(each, proposed)
    return files


def changes_to(round: Round, kind: AnyKind, truth: TruthFile) -> list[str]:
    """What would make a new version, in words for the public record."""
    if not (version := round.version):
        return ["first truth"]
    changes = []
    if _is_new_truth(round, kind, truth):
        changes.append("new truth")
    if differences := _differences(version.protocol, kind.settings):
        changes.append(differences)
    if version.scoring_version != SCORING_VERSION:
        changes.append(f"scoring version {SCORING_VERSION}")
    return changes


def _is_new_truth(round: Round, kind: AnyKind, truth: TruthFile) -> bool:
    """After the round opens, a file that differs only in covariates that no score uses is not."""
    if not round.version or truth == round.version.truth:
        return False
    scored_on, used = round.version.truth, map(snake_case, kind.settings.truth_columns)
    if not round.has_opened or any(truth.digests.get(name) != scored_on.digests.get(name) for name in used):
        return True
    return not truths.have_same_outcomes(truth, scored_on, kind)


def adopt_scoring_version() -> None:
    """After an upgrade that computes differently, so that old and new numbers are never ranked together."""
    outdated = Round.objects.filter(version__isnull=False, challenge__destroyed_at=None).exclude(
        version__scoring_version=SCORING_VERSION
    )
    for task in Task.objects.filter(pk__in=outdated.values("task")):
        try:
            update_versions(task, None, task.get_kind(), reason=UPGRADED)
        except Refusal:  # the site must start, or nobody could mend it
            _tell_not_upgraded(task)


def _tell_not_upgraded(task: Task) -> None:
    """Without the cause, which may quote rows of the truth: mail leaves the site, and the log outlasts the data."""
    challenge = task.challenge
    text = (
        f"Uploads{task.qualifier} are not being scored, since scoring version {SCORING_VERSION} cannot use a truth. "
        "Its round’s truth page says why. Correct the truth or the protocol; each start of the site also tries again."
    )
    log.error("Task %s of %s was not moved to scoring version %s", task.name, challenge.slug, SCORING_VERSION)
    if not challenge.log.filter(text=text).exists():
        log_change(challenge, None, text)
        path = reverse("organise", args=[challenge.slug])
        mail.notify(challenge.organiser_addresses(), f"Scoring has stopped in {challenge}", text, path)


def challenge_state(challenge: Challenge) -> object:
    """All that the slow checks rest on, to tell under the lock whether they still hold."""
    rounds = challenge.rounds.values_list("pk", "truth", "scores", "follows", "task__settings")
    return list(rounds), list(challenge.downloads.values_list("pk"))


def follow_releases(challenge: Challenge, by: User | None) -> None:
    """Opens each benchmark whose time has come, and moves each to the latest release. Call it under the lock.

    Taking the release's truth and protocol, a benchmark tells nothing of a correction that is still sealed.
    """
    for round in challenge.rounds.filter(follows__is_released=True):
        release, version = round.follows.releases.defer("manifest").latest("number"), round.version  # type: ignore[union-attr]
        if version and (version.followed_release, version.scoring_version) == (release.number, SCORING_VERSION):
            continue
        # The release's own seed may be one that was once public.
        kind = load_kind(release.version.kind, release.version.settings | {"seed": round.task.protocol.seed})
        if not version:
            if still_sealed_with(RoundTruth(round, release.version.truth, kind)):
                continue
            now = timezone.now()
            if not round.closes_at or round.closes_at > now:
                round.opens_at = max(round.opens_at or now, now)
        is_upgrade = version is not None and version.followed_release == release.number
        change = f"scoring version {SCORING_VERSION}" if is_upgrade else f"it follows {release} of the {round.follows}"
        round.truth, reason = release.version.truth, UPGRADED if is_upgrade else release.reason or "A new release."
        next_version(round, by, kind, round.truth, [change], reason, release.number)
        released = release.evaluations.values_list("submission", flat=True)
        Evaluation.objects.bulk_create(Evaluation(submission_id=pk, version=round.version) for pk in released)
        round.save(update_fields=["truth", "opens_at"])


def _differences(old: KindSettings, new: KindSettings) -> str:
    """But for the headings, which go with each truth file."""
    changed = (
        name for name in type(new).model_fields if name not in new.headings and getattr(old, name) != getattr(new, name)
    )
    return "; ".join(_difference(name, old, new) for name in changed)


def _difference(name: str, old: KindSettings, new: KindSettings) -> str:
    title, before, after = type(new).model_fields[name].title, old.shown(name), new.shown(name)
    return f"“{title}”" if before == after else f"“{title}” from {before} to {after}"  # a seed is never shown


def next_version(
    round: Round,
    by: User | None,
    kind: AnyKind,
    truth: TruthFile,
    changes: list[str],
    reason: str,
    followed_release: int | None = None,
) -> None:
    number = round.versions.count() + 1
    text = f"Version {number} of the {round}: {'; '.join(changes)}. Commitment to its truth: {truth.commitment}"
    text += f", before {round.version.truth.commitment}." if round.version and round.version.truth != truth else "."
    log_public_change(round, by, text, reason)
    Evaluation.objects.filter(version__round=round, state__in=UNFINISHED).delete()
    has_scores = Evaluation.objects.filter(version=round.version, state=Job.State.DONE).exists()
    round.previous_version = round.previous_version or (round.version if has_scores and round.has_opened else None)
    round.version = version = round.versions.create(
        number=number,
        truth=truth,
        kind=kind.name,
        settings=truths.with_columns(kind, truth.columns).settings.model_dump(mode="json"),
        scoring_version=SCORING_VERSION,
        followed_release=followed_release,
    )
    round.save(update_fields=["version", "previous_version"])
    scored = round.submissions.filter(track=PRIMARY_TRACK.key).values_list("pk", flat=True)
    Evaluation.objects.bulk_create(Evaluation(submission_id=pk, version=version) for pk in scored)
    wake(SCORING)


def remove_truth(round: Round, by: User | None) -> None:
    """Before a round opens nothing rests on its truth, so one that was a mistake can go."""
    with as_organiser(round.challenge, by, round):
        if round.follows:
            raise Conflict(f"The {round} has the truth of the {round.follows}.")
        if round.has_opened:
            raise Conflict(f"The {round} has opened, so its truth can only be corrected.")
        round.version = round.previous_version = round.truth = None
        round.save(update_fields=["truth", "version", "previous_version"])
        log_change(round.challenge, by, f"Removed the truth of the {round}.")
        follow_releases(round.challenge, by)
