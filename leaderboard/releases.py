"""Releasing a sealed round."""

from django.utils import timezone

from leaderboard.boards import ranks
from leaderboard.models import Release
from leaderboard.visibility import VisibleScores
from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges.audit import as_organiser, log_public_change
from riskboard.challenges.models import Round, RoundVersion
from riskboard.jobs.models import UNFINISHED, Job
from riskboard.submissions.models import Evaluation
from riskboard.submissions.uploads import is_checking
from riskboard.submissions.versions import follow_releases
from riskboard.support.errors import Conflict
from riskboard.teams.models import Participant
from scoring.refusal import Refusal
from scoring.reports.manifest import Manifest, ManifestEntry


def obstacles(round: Round) -> list[str]:
    """Why the round cannot be released now."""
    if not round.is_sealed:
        return ["This round’s scores are live, and need no release."]
    counted = Evaluation.objects.filter(version=round.version_id, submission__in=round.submissions.counted())
    waiting = counted.filter(state__in=UNFINISHED).count()
    failed = counted.filter(state=Job.State.FAILED).count()
    unfit = sorted(map(str, round.submissions.counted().outdated()))
    visible = VisibleScores(round, None, True)
    found = []
    if round.phase not in ("closed", "released"):
        found.append("The round has not closed yet.")
    if waiting:
        found.append(f"Counted submissions still to be scored: {waiting}.")
    if failed:
        found.append(f"Counted submissions whose scoring failed: {failed}. Retry them or set them aside.")
    if unfit:
        names = ", ".join(unfit)
        remedy = "Set them aside." if round.is_released else "Reopen it or set them aside."
        found.append(f"Uploads that no longer fit the corrected round: {names}. {remedy}")
    if visible.is_rescoring and not waiting:
        found.append("The entries are being scored again.")
    if is_checking(round):
        found.append("An upload that arrived in time is still being checked.")
    if not (visible.entries().exists() or waiting or failed or unfit):
        found.append("There is no entry to release.")
    if round.is_released and not visible.has_unreleased_changes():
        found.append("These results are already released.")
    return found


def release_round(round: Round, by: User | None, reason: str = "") -> Release:
    challenge = round.challenge
    with as_organiser(challenge, by, round):
        if (found := obstacles(round)) or not round.version:
            raise Conflict(*found)
        if round.is_released and not reason.strip():
            raise Refusal("A new release needs a reason. It will be public.")
        visible, number = VisibleScores(round, None, True), round.releases.count() + 1
        release = Release(round=round, number=number, version=round.version, by=by, at=timezone.now(), reason=reason)
        release.manifest = _manifest(release, visible).model_dump(mode="json")
        release.save()
        release.evaluations.set(visible.entries().values_list("pk", flat=True))
        round.is_released = True
        round.save(update_fields=["is_released"])
        log_public_change(round, by, f"Published {release}, from {round.version}.", reason or "The round has closed.")
        follow_releases(challenge, by)
        members = Participant.objects.filter(
            team__in=round.submissions.values("team"), state=Participant.State.APPROVED
        )
        body = f"The organisers have released the results of the {round}. {reason}"
        mail.notify(
            members.values_list("user__email", flat=True),
            f"Results of {challenge}",
            body,
            round.get_absolute_url(),
        )
    return release


def _manifest(release: Release, visible: VisibleScores) -> Manifest:
    listed = visible.entries().defer("curves", "resamples")
    evaluations = list(listed.select_related("submission__team", "submission__checked_against"))
    teams = [each for each in evaluations if each.submission.team]
    places = {teams[index].pk: place for index, place in ranks(visible.kind.ranking, teams)}
    entries = [
        ManifestEntry(
            submission=str(each.submission.key),
            team=str(each.submission),
            reference=each.submission.team is None,
            post_hoc=each.submission.is_post_hoc,
            uploaded_by=each.submission.uploaded_by,
            received_at=each.submission.received_at.isoformat(),
            sha256=each.submission.sha256,
            checked_against=each.submission.checked_against.number,
            rank=places.get(each.pk),
            metrics={
                key: dict(value)
                for key, value in visible.kind.publish(each.report(with_curves=False))["metrics"].items()
            },
        )
        for each in evaluations
    ]
    numbers = {release.version.number, *(entry.checked_against for entry in entries)}
    versions = RoundVersion.objects.filter(round=release.round, number__in=numbers)
    return Manifest(
        challenge=release.round.challenge.slug,
        round=release.round.name,
        kind=release.version.kind,
        release=release.number,
        released_at=release.at.isoformat(),
        reason=release.reason,
        scoring_version=release.version.scoring_version,
        commitment=release.version.truth.commitment,
        version=release.version.number,
        protocols={version.number: version.settings | {"seed": None} for version in versions},
        entries=sorted(entries, key=lambda entry: entry.rank or len(entries) + 1),
    )
