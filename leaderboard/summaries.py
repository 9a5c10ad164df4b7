"""A challenge at a glance. It is made from what a visitor can see, whoever asks, so nothing sealed can reach it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Prefetch, prefetch_related_objects

from leaderboard.boards import board_of, cached
from leaderboard.cells import Figure, figure
from leaderboard.visibility import VisibleScores, visible_scores
from riskboard.challenges.models import Challenge, Round

PHASES = ("open", "upcoming", "closed", "released", "unscheduled")
ROUNDS = Prefetch("rounds", Round.objects.select_related("task", "version", "follows"))


class Leader(NamedTuple):
    names: list[str]  # several in a tie
    figure: Figure
    level: int  # how many others cannot be told from them


class Standing(NamedTuple):
    entries: int = 0
    subjects: int = 0
    unit: str = ""
    leader: Leader | None = None


class RoundSummary(NamedTuple):
    round: Round
    visible: VisibleScores
    standing: Standing


@dataclass(frozen=True)
class Summary:
    challenge: Challenge
    rounds: list[RoundSummary]
    teams: int

    @property
    def phase(self) -> str:
        return phase_of([each.round for each in self.rounds])

    @property
    def next_date(self) -> datetime | None:
        """The nearest deadline of an open challenge, or the opening of an upcoming one."""
        phase = self.phase
        rounds = [each.round for each in self.rounds if each.round.phase == phase]
        dates = [{"open": each.closes_at, "upcoming": each.opens_at}.get(phase) for each in rounds]
        return min(filter(None, dates), default=None)

    @property
    def featured(self) -> RoundSummary | None:
        """The round whose leader stands for the challenge: its first release, or else its first public board."""
        led = [each for each in self.rounds if each.standing.leader]
        return min(led, key=lambda each: not each.round.is_released, default=None)

    @property
    def open_rounds(self) -> int:
        return sum(each.round.phase == "open" for each in self.rounds)

    @property
    def can_be_entered(self) -> bool:
        return any(each.round.phase not in ("closed", "released") for each in self.rounds)

    @property
    def has_tasks(self) -> bool:
        return len({each.round.task_id for each in self.rounds}) > 1


def phase_of(rounds: list[Round]) -> str:
    """A challenge's. It is finished once its sealed rounds are released, though a live one may stay open."""
    deciding = [round for round in rounds if round.is_sealed]
    if deciding and all(round.is_released for round in deciding):
        return "released"
    return min((round.phase for round in rounds), key=PHASES.index, default="unscheduled")


def summarise(challenge: Challenge) -> Summary:
    rounds = []
    prefetch_related_objects([challenge], ROUNDS)  # unless that was done for many at once
    for round in challenge.rounds.all():
        visible = visible_scores(round, AnonymousUser())
        rounds.append(RoundSummary(round, visible, _standing(visible)))
    return Summary(challenge, rounds, challenge.teams.filter(disqualified_for="").count())


def _standing(visible: VisibleScores) -> Standing:
    def build() -> Standing:
        board, leader = board_of(visible, visible.kind.ranking), None
        if not board.rows:
            return Standing()
        if board.firsts:
            value = figure(board.metric, board.firsts[0].report["metrics"][board.metric.key])
            leader = Leader([row.label for row in board.firsts], value, len(board.level_with_leader))
        return Standing(len(board.ranked), board.rows[0].report["setting"]["subjects"], visible.kind.unit, leader)

    return Standing() if visible.is_hidden else cached(f"standing:{visible.cache_key}", build)
