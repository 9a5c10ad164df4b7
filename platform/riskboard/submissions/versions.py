"""A new truth or protocol: a new round version, and everything scored again."""

from django.db.models import Q
from django.utils import timezone

from riskboard.accounts.models import User
from riskboard.challenges import truths
from riskboard.challenges.audit import as_organiser, log_change, log_public_change
from riskboard.challenges.disclosure import check_downloads
from riskboard.challenges.models import Challenge, Round, TruthFile
from riskboard.jobs.dispatch import wake
from riskboard.jobs.models import UNFINISHED, Job
from riskboard.jobs.queues import SCORING
from riskboard.submissions.models import Evaluation
from riskboard.support.errors import Conflict
from scoring.alignment import new_subjects
from scoring.kinds.base import AnyKind
from scoring.kinds.settings import KindSettings
from scoring.overlap import shared_people, shared_subjects
from scoring.predictions import PRIMARY_TRACK
from scoring.reading.table import snake_case
from scoring.refusal import Refusal
from scoring.reports.report import SCORING_VERSION

FEWEST_REPLICATES = 100


def update_versions(
    challenge: Challenge,
    by: User | None,
    kind: AnyKind,
    staged: TruthFile | None = None,
    reason: str = "",
) -> bool:
    """`kind` holds both rounds' protocol, and `staged` becomes its round's truth. False if neither changes."""
    before = _state(challenge)
    files = check_update(challenge, kind, staged)  # slow, so outside the lock
    with as_organiser(challenge, by):
        if _state(challenge) != before:
            raise Conflict("Another organiser changed the protocol or a truth meanwhile. Look again.")
        is_new_protocol = challenge.protocol.model_dump() != kind.settings.model_dump()
        if is_new_protocol:
            log_change(
                challenge, by, f"Changed the protocol: {_differences(challenge.protocol, kind.settings)}.", reason
            )
            challenge.settings = kind.settings.model_dump(mode="json")
            challenge.save(update_fields=["settings"])
        if staged and not TruthFile.objects.filter(pk=staged.pk, confirmed_at=None).update(confirmed_at=timezone.now()):
            raise Conflict("This file has been confirmed or replaced meanwhile.")
        for round in challenge.rounds.filter(pk__in=files):
            round.truth = files[round.pk]
            if changes := changes_to(round, kind, round.truth):
                kept = (
                    round.truth if not round.version or _is_new_truth(round, kind, round.truth) else round.version.truth
                )
                _next_version(round, by, kind, kept, changes, reason)
            elif staged == round.truth:
                log_change(
                    challenge,
                    by,
                    f"Changed the covariates of the {round}; its outcomes and scores stand.",
                    reason,
                )
            round.save(update_fields=["truth", "version", "previous_version"])
    return is_new_protocol or bool(staged)


def check_update(challenge: Challenge, kind: AnyKind, staged: TruthFile | None) -> dict[int, TruthFile]:
    """Each round's truth, by the round's id, if all can be evaluated under the protocol."""
    if kind.settings.replicates < FEWEST_REPLICATES:
        raise Refusal(f"Intervals need at least {FEWEST_REPLICATES} resamples.")
    files = {round.pk: round.truth for round in challenge.rounds.all() if round.truth}
    files |= {staged.round_id: staged} if staged else {}
    for file in files.values():
        try:
            kind.prepare(truths.load(file, kind))
        except Refusal as refusal:
            raise Refusal(*(f"{str(file.round).capitalize()}: {cause}" for cause in refusal.causes)) from None
    if staged:
        _check_subjects(staged, kind)
    _check_people(list(files.values()), kind)
    return files


def _check_subjects(staged: TruthFile, kind: AnyKind) -> None:
    plain = kind.without_design()  # an earlier file need not have its columns
    round, other, truth = staged.round, staged.round.sibling(), truths.load(staged, kind)
    if round.is_released and round.truth and new_subjects(truths.subject_index(kind.name, round.truth).ids, truth.ids):
        raise Refusal("The round is released, so it cannot gain subjects: no team could predict for them.")
    if round.is_final:
        check_downloads(round, truth)
    # An earlier validation truth may have been probed just as the present one.
    scored_on = other.versions.filter(evaluations__submission__team__isnull=False).values("truth")
    for file in other.truth_files.filter(Q(pk=other.truth_id) | Q(pk__in=scored_on)):
        if shared := shared_subjects(truth, truths.load(file, plain)):
            raise Refusal(
                f"The two rounds share subjects: {shared:,} ids have the same outcome in both. Validation outcomes "
                "can be inferred from scores, so the final round needs other subjects. If these are other people, "
                "give them other ids. If the two truths were swapped, remove the other round’s first."
            )


def _check_people(files: list[TruthFile], kind: AnyKind) -> None:
    """Naming the column of people can show an overlap in truths that passed before."""
    if len(files) == 2 and (shared := shared_people(*(truths.load(file, kind) for file in files))):
        raise Refusal(
            f"The two rounds share people: {shared:,} values of “{kind.settings.cluster_column}” are in both. "
            "Validation outcomes can be inferred from scores, so all of a person’s rows belong in one round. If these "
            "are other people, give them other labels."
        )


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
    outdated = Round.objects.filter(version__isnull=False).exclude(version__scoring_version=SCORING_VERSION)
    for challenge in Challenge.objects.filter(pk__in=outdated.values("challenge")):
        update_versions(challenge, None, challenge.get_kind(), reason="The scoring software was upgraded.")


def _state(challenge: Challenge) -> object:
    return challenge.settings, list(challenge.rounds.values_list("truth", flat=True))


def _differences(old: KindSettings, new: KindSettings) -> str:
    changed = (name for name in type(new).model_fields if getattr(old, name) != getattr(new, name))
    return "; ".join(_difference(name, old, new) for name in changed)


def _difference(name: str, old: KindSettings, new: KindSettings) -> str:
    title, before, after = type(new).model_fields[name].title, old.shown(name), new.shown(name)
    return f"“{title}”" if before == after else f"“{title}” from {before} to {after}"  # a seed is never shown


def _next_version(
    round: Round, by: User | None, kind: AnyKind, truth: TruthFile, changes: list[str], reason: str
) -> None:
    number = round.versions.count() + 1
    text = f"Version {number} of the {round}: {'; '.join(changes)}. Commitment to its truth: {truth.commitment}"
    text += f", before {round.version.truth.commitment}." if round.version and round.version.truth != truth else "."
    log_public_change(round, by, text, reason)
    Evaluation.objects.filter(version__round=round, state__in=UNFINISHED).delete()
    has_scores = Evaluation.objects.filter(version=round.version, state=Job.State.DONE).exists()
    round.previous_version = round.previous_version or (round.version if has_scores else None)
    round.version = version = round.versions.create(
        number=number,
        truth=truth,
        kind=kind.name,
        settings=kind.settings.model_dump(mode="json"),
        scoring_version=SCORING_VERSION,
    )
    scored = round.submissions.filter(track=PRIMARY_TRACK.key).values_list("pk", flat=True)
    Evaluation.objects.bulk_create(Evaluation(submission_id=pk, version=version) for pk in scored)
    wake(SCORING)


def remove_truth(round: Round, by: User | None) -> None:
    """Before a round opens nothing rests on its truth, so one that was a mistake can go."""
    with as_organiser(round.challenge, by, round):
        if round.has_opened:
            raise Conflict(f"The {round} has opened, so its truth can only be corrected.")
        round.version = round.previous_version = round.truth = None
        round.save(update_fields=["truth", "version", "previous_version"])
        log_change(round.challenge, by, f"Removed the truth of the {round}.")
