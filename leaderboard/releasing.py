"""Releasing a final round."""

from django.utils import timezone

from leaderboard.models import Release
from leaderboard.standings import ranking_metric, ranks
from leaderboard.visibility import Sight
from riskboard.accounts import mail
from riskboard.accounts.models import User
from riskboard.challenges.changes import organising, record_publicly
from riskboard.challenges.models import Round, RoundVersion
from riskboard.submissions.accepting import is_checking
from riskboard.submissions.models import UNFINISHED, Evaluation, Job
from riskboard.support.errors import Conflict
from riskboard.teams.models import Participant
from scoring.manifest import Manifest, ManifestEntry
from scoring.publishing import publish
from scoring.refusal import Refusal


def obstacles(round: Round) -> list[str]:
    """Why the round cannot be released now."""
    if not round.is_final:
        return ["Validation scores are public at once, and need no release."]
    counted = Evaluation.objects.filter(version=round.version_id, submission__in=round.submissions.counted())
    waiting = counted.filter(state__in=UNFINISHED).count()
    failed = counted.filter(state=Job.State.FAILED).count()
    unfit = sorted(map(str, round.submissions.counted().outdated()))
    sight = Sight(round, None, True)
    found = {
        "The round has not closed yet.": round.phase not in ("closed", "released"),
        f"Counted submissions still to be scored: {waiting}.": waiting,
        f"Counted submissions whose scoring failed: {failed}. Retry them or set them aside.": failed,
        f"Uploads that no longer fit the corrected round: {', '.join(unfit)}. Reopen it or set them aside.": unfit,
        "The entries are being scored again.": sight.is_rescoring and not waiting,
        "An upload that arrived in time is still being checked.": is_checking(round),
        "There is no entry to release.": not (sight.entries().exists() or waiting or failed or unfit),
        "These results are already released.": round.is_released and not sight.has_unreleased_changes(),
    }
    return [obstacle for obstacle, holds in found.items() if holds]


def release_round(round: Round, by: User | None, reason: str = "") -> Release:
    challenge = round.challenge
    with organising(challenge, by, round):
        if (found := obstacles(round)) or not round.version:
            raise Conflict(*found)
        if round.is_released and not reason.strip():
            raise Refusal("A new release needs a reason. It will be public.")
        sight, number = Sight(round, None, True), round.releases.count() + 1
        release = Release(round=round, number=number, version=round.version, by=by, at=timezone.now(), reason=reason)
        release.manifest = _manifest(release, sight).model_dump(mode="json")
        release.save()
        release.evaluations.set(sight.entries().values_list("pk", flat=True))
        round.is_released = True
        round.save(update_fields=["is_released"])
        record_publicly(round, by, f"Published {release}, from {round.version}.", reason or "The round has closed.")
        members = Participant.objects.filter(
            team__in=round.submissions.values("team"), state=Participant.State.APPROVED
        )
        body = f"The organisers have released the results of the final round. {reason}"
        mail.post(
            members.values_list("user__email", flat=True),
            f"Results of {challenge}",
            body,
            round.get_absolute_url(),
        )
    return release


def _manifest(release: Release, sight: Sight) -> Manifest:
    listed = sight.entries().defer("curves", "resamples")
    evaluations = list(listed.select_related("submission__team", "submission__checked_against"))
    teams = [each for each in evaluations if each.submission.team]
    places = {teams[index].pk: place for index, place in ranks(ranking_metric(sight, None), teams)}
    entries = [
        ManifestEntry(
            submission=str(each.submission.key),
            team=str(each.submission),
            reference=each.submission.team is None,
            post_hoc=each.submission.is_post_hoc,
            received_at=each.submission.received_at.isoformat(),
            sha256=each.submission.sha256,
            checked_against=each.submission.checked_against.number,
            rank=places.get(each.pk),
            metrics={key: dict(value) for key, value in publish(each.report(with_curves=False))["metrics"].items()},
        )
        for each in evaluations
    ]
    numbers = {release.version.number, *(entry.checked_against for entry in entries)}
    versions = RoundVersion.objects.filter(round=release.round, number__in=numbers)
    return Manifest(
        challenge=release.round.challenge.slug,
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
