"""Keeps the subjects of live and sealed rounds apart, since live scores give outcomes away."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from riskboard.challenges import truths
from riskboard.challenges.models import Round, TruthFile
from scoring.kinds.base import AnyKind
from scoring.overlap import shared_across_tasks, shared_people, shared_subjects
from scoring.refusal import Refusal
from scoring.truth import Truth


class RoundTruth(NamedTuple):
    """A round with a truth that it has, had or is about to get."""

    round: Round
    file: TruthFile
    kind: AnyKind

    def load(self) -> Truth:
        try:
            return truths.load(self.file, self.kind)
        except Refusal:  # an earlier file need not have the columns of today's design
            return truths.load(self.file, self.kind.without_design())


def require_separation(own: RoundTruth, proposed: Iterable[RoundTruth] = ()) -> None:
    """Against all rounds of the other secrecy, in every task. Some may be getting a `proposed` truth with it."""
    round, coming = own.round, {each.round.pk: each for each in proposed}
    rounds = round.challenge.rounds.exclude(pk=round.pk).exclude(scores=round.scores)
    if round.is_sealed:  # a benchmark is meant to share the subjects of what is released
        rounds = rounds.filter(follows=None) if round.is_released else rounds.exclude(follows=round)
    for other in rounds:
        for theirs in _truths_of(other, coming.get(other.pk)):
            if shared := _shared(own, theirs):
                live, sealed = (other, round) if round.is_sealed else (round, other)
                advice = (
                    "To keep scoring on a released truth, add a round that follows it."
                    if sealed.is_released
                    else "If the two truths were swapped, remove the other round’s first."
                )
                raise Refusal(
                    f"The {live} and the {sealed} share {shared}. Outcomes can be inferred from live "
                    f"scores, so a sealed round needs other people. If these are other people, give them other ids. "
                    + advice
                )


def still_sealed_with(benchmark: RoundTruth) -> list[Round]:
    """The unreleased rounds that a benchmark on this truth would give away."""
    unreleased = benchmark.round.challenge.rounds.filter(scores=Round.Scores.SEALED, is_released=False)
    return [
        other
        for other in unreleased
        if other.truth and _shared(benchmark, RoundTruth(other, other.truth, other.get_kind()))
    ]


def _truths_of(round: Round, coming: RoundTruth | None) -> Iterator[RoundTruth]:
    """An earlier truth that teams were scored on may have been probed, or released, just as the present one."""
    scored_on = round.versions.filter(evaluations__submission__team__isnull=False).values_list("truth", flat=True)
    for file in TruthFile.objects.filter(pk__in={*scored_on, coming.file.pk if coming else round.truth_id}):
        yield RoundTruth(round, file, coming.kind if coming else round.get_kind())


def _shared(first: RoundTruth, second: RoundTruth) -> str:
    """Empty if they share nobody."""
    ours, theirs = first.load(), second.load()
    if first.round.task_id != second.round.task_id:
        count = shared_across_tasks(ours, theirs)
        return f"subjects: {count:,} ids or people are in both" if count else ""
    if count := shared_subjects(ours, theirs):
        return f"subjects: {count:,} ids have the same outcome in both"
    count = shared_people(ours, theirs)
    return f"people: {count:,} values of “{first.kind.settings.cluster_column}” are in both" if count else ""
