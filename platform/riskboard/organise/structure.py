"""Adding and changing a challenge's tasks and rounds."""

import re
from typing import Any

from django.db.models import Max

from riskboard.accounts.models import User
from riskboard.challenges.access import RoundName
from riskboard.challenges.audit import as_organiser, log_change, log_public_change, require_data
from riskboard.challenges.disclosure import check_downloads
from riskboard.challenges.models import FINAL, VALIDATION, Challenge, Round, Task
from riskboard.challenges.schedule import check_schedule
from riskboard.challenges.separation import RoundTruth, require_separation
from riskboard.submissions.versions import follow_releases, next_version
from riskboard.support.errors import Conflict
from scoring.analyses.plan import FIRST_TASK
from scoring.kinds.base import AnyKind
from scoring.refusal import FieldRefusal

USUAL_ROUNDS = {VALIDATION: Round.Scores.LIVE, FINAL: Round.Scores.SEALED}
SHORT_NAME = "Use up to {} small letters, digits and hyphens."


def add_task(challenge: Challenge, by: User | None, kind: AnyKind, name: str = FIRST_TASK, title: str = "") -> Task:
    """Give it rounds next."""
    if not re.fullmatch(r"[a-z0-9][-a-z0-9]{0,29}", name):
        raise FieldRefusal({"name": [f"“{name}” cannot name a task. {SHORT_NAME.format(30)}"]})
    with as_organiser(challenge, by):
        require_data(challenge)
        if challenge.tasks.filter(name=name).exists():
            raise FieldRefusal({"name": ["Another task has this name."]})
        task = challenge.tasks.create(
            name=name, title=title, kind=kind.name, settings=kind.settings.model_dump(mode="json")
        )
        if not task.is_alone:
            log_change(challenge, by, f"Added the task “{task}”.")
    return task


def add_usual_rounds(task: Task, by: User | None) -> None:
    """Validation, then final."""
    prefix = "" if task.challenge.tasks.first() == task else f"{task.name}-"
    for name, scores in USUAL_ROUNDS.items():
        add_round(task, by, prefix + name, scores=scores)


def rename_task(task: Task, by: User | None, title: str) -> bool:
    """False if nothing changes."""
    with as_organiser(task.challenge, by):
        if changed := Task.objects.filter(pk=task.pk).exclude(title=title).update(title=title):
            before, task.title = str(task), title
            log_change(task.challenge, by, f"Renamed the task “{before}” to “{task}”.")
    return bool(changed)


def add_round(task: Task, by: User | None, name: str, **settings: Any) -> Round:
    """It comes last. `settings` are its scores and, if any, its title, uploads_by and the round that it follows."""
    challenge = task.challenge
    if len(name) > 50 or not re.fullmatch(RoundName.regex, name):
        reserved = (
            "The site’s addresses use that word." if re.fullmatch("[-a-z]{1,20}", name) else SHORT_NAME.format(50)
        )
        raise FieldRefusal({"name": [f"“{name}” cannot name a round. {reserved}"]})
    with as_organiser(challenge, by):
        require_data(challenge)
        if challenge.rounds.filter(name=name).exists():
            raise FieldRefusal({"name": [f"Another round is called “{name}”."]})
        last = task.rounds.aggregate(last=Max("position", default=-1))["last"]
        round = Round(challenge=challenge, task=task, name=name, position=last + 1, **settings)
        _check_following(round)
        round.save()
        log_change(challenge, by, f"Added the {round}, with {round.scores} scores.")
        follow_releases(challenge, by)
    round.refresh_from_db()
    return round


def edit_round(round: Round, by: User | None, reason: str = "", **settings: Any) -> bool:
    """`settings` are as for `add_round`. False if they change nothing."""
    challenge = round.challenge
    with as_organiser(challenge, by, round):
        changes = {name: value for name, value in settings.items() if getattr(round, name) != value}
        if not changes:
            return False
        if round.has_opened and changes.keys() & {"scores", "follows"}:
            raise Conflict(f"The {round} has opened, so its scores stay {round.scores}, and on the same subjects.")
        if "follows" in changes and round.truth:
            raise Conflict(f"The {round} has a truth already. Remove that, or the round, first.")
        described = "; ".join(f"{name.replace('_', ' ')}: {value or 'none'}" for name, value in changes.items())
        log_public_change(round, by, f"Changed the {round} ({described}).", reason)
        for name, value in changes.items():
            setattr(round, name, value)
        round.truth_is_public &= not (round.is_sealed or round.follows)
        _check_following(round)
        check_schedule(round)
        round.save()
        if "scores" in changes and round.truth:
            kind = round.get_kind()
            if round.is_sealed:
                check_downloads(round, kind, round.truth)
            require_separation(RoundTruth(round, round.truth, kind))
            next_version(round, by, kind, round.truth, [f"{round.scores} scores"], reason)  # they have other pools
        follow_releases(challenge, by)
    return True


def order_rounds(task: Task, by: User | None, names: list[str]) -> bool:
    """Those that are not named come last. False if nothing changes."""
    with as_organiser(task.challenge, by):
        before = list(task.rounds.all())
        rounds = sorted(before, key=lambda round: names.index(round.name) if round.name in names else len(names))
        if rounds == before:
            return False
        for position, round in enumerate(rounds):
            Round.objects.filter(pk=round.pk).update(position=position)
        log_change(task.challenge, by, f"Put the rounds in this order: {', '.join(round.label for round in rounds)}.")
    return True


def _check_following(round: Round) -> None:
    if round.pk and not round.is_sealed and (follower := round.followers.first()):
        raise FieldRefusal({"scores": [f"The {follower} follows this round, so it stays sealed."]})
    if not (followed := round.follows):
        return
    followed.refresh_from_db()
    if round.is_sealed:
        raise FieldRefusal({"scores": ["A round that follows another is a benchmark, whose scores are live."]})
    if not followed.is_sealed or followed.task_id != round.task_id or followed == round:
        raise FieldRefusal({"follows": ["A benchmark follows a sealed round of the same kind and protocol."]})
