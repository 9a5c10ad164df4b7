"""The rounds of a TOML file: their settings, dates, truths and reference entries."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from riskboard.challenges.disclosure import exposure_of, warning_for
from riskboard.challenges.models import Challenge, Round, Task
from riskboard.challenges.schedule import schedule_round
from riskboard.challenges.truths import load, stage_truth
from riskboard.organise import structure
from riskboard.organise.toml_schema import ChallengeFile, RoundTable, Schedule
from riskboard.submissions.uploads import add_reference
from riskboard.submissions.versions import update_versions
from riskboard.support.storage import sha256_of
from scoring.analyses.plan import Plan
from scoring.reading.archive import as_zip
from scoring.reading.input_file import InputFile
from scoring.reading.table import heading_key
from scoring.refusal import Refusal
from scoring.reports.manifest import sha256


def say_kept(say: Callable[[str], None], what: str, names: Iterable[str]) -> None:
    for name in sorted(names):
        say(f"The file does not name the {what} “{name}”, which stays. Remove it on the site if it should go.")


@dataclass
class RoundLoader:
    challenge: Challenge
    plan: Plan
    given: ChallengeFile
    folder: Path
    reason: str
    say: Callable[[str], None]

    def load(self, tasks: dict[str, Task]) -> None:
        """`tasks` are those that the file names."""
        tables, before = self.given.rounds, self._exposure()
        say_kept(self.say, "round", self.challenge.rounds.exclude(name__in=tables).values_list("name", flat=True))
        names = {task: [name for name in tables if self._task_of(name, tasks) == task] for task in tasks.values()}
        for task, own in names.items():
            is_first = task == self.challenge.tasks.first()
            if not task.rounds.exists() and set(own) <= (structure.USUAL_ROUNDS.keys() if is_first else set()):
                structure.add_usual_rounds(task, None)
        for name in sorted(tables, key=lambda name: bool(tables[name].follows)):
            self._schedule(self._add_or_edit(name, self._task_of(name, tasks)), tables[name])
        for task, own in names.items():
            if len(own) == task.rounds.count():
                structure.order_rounds(task, None, own)
            self._load_protocol_and_truths(task, own)
        for round, exposure in self._exposure().items():
            if (
                round.truth
                and exposure != before.get(round)
                and (warning := warning_for(round, round.get_kind(), round.truth))
            ):
                followers = " and the ".join(map(str, round.followers.all()))
                state = f"serves the {followers}, whose scores are live" if followers else "is private"
                self.say(f"The truth of the {round} {'is public' if round.truth_is_public else state}. {warning}")

    def load_references(self) -> None:
        for name, table in self.given.rounds.items():
            round = self.challenge.rounds.get(name=name)
            for label, file in table.references.items():
                source, present = self._file(file), round.submissions.filter(team=None, algorithm=label[:80]).first()
                if not present:
                    add_reference(round, None, label[:80], source)
                elif present.sha256 != sha256(as_zip(source, round.get_kind().prediction_file).data):
                    raise Refusal(
                        f"The {round} has another reference entry called “{label}”. Give this one a new name."
                    )

    def _task_of(self, name: str, tasks: dict[str, Task]) -> Task:
        """A benchmark has the task of the round that it follows."""
        tables = self.given.rounds
        wanted = tables[name].task or tables.get(tables[name].follows, RoundTable()).task
        if wanted and wanted not in tasks:
            raise Refusal(f"rounds.{name}.task: There is no task “{wanted}”. These are: {', '.join(tasks)}.")
        return tasks[wanted or next(iter(tasks))]

    def _add_or_edit(self, name: str, task: Task) -> Round:
        table, rounds = self.given.rounds[name], self.challenge.rounds
        if not (scores := table.scores or structure.USUAL_ROUNDS.get(name)):
            raise Refusal(f'rounds.{name}: Say scores = "live" or scores = "sealed".')
        followed = rounds.filter(name=table.follows).first()
        if table.follows and not followed:
            raise Refusal(f"rounds.{name}.follows: There is no sealed round “{table.follows}”.")
        round = rounds.filter(name=name).first()
        # Where teams never had the ids, nothing hands those out unasked.
        like = round or followed
        uploads_by = table.uploads_by or (like.uploads_by if like else Round.UploadsBy.TEAMS)
        settings = {"title": table.title, "scores": scores, "uploads_by": uploads_by, "follows": followed}
        if not round:
            return structure.add_round(task, None, name, **settings)
        if round.task != task:
            raise Refusal(f"rounds.{name}.task: It is {round.task.name}, and cannot change.")
        structure.edit_round(round, None, self.reason, **settings)
        return round

    def _schedule(self, round: Round, table: RoundTable) -> None:
        wanted = {name: self._in_zone(getattr(table, name)) for name in Schedule.model_fields}
        opens_at, closes_at = wanted["opens_at"], wanted["closes_at"]
        if round.follows and round.opens_at and round.version and (not opens_at or opens_at < round.opens_at):
            del wanted["opens_at"]  # the release has set it
        if round.cancelled_deadline and closes_at == round.cancelled_deadline:
            del wanted["closes_at"]
            self.say(f"The {round} was closed before the deadline in the file, and stays closed.")
        schedule_round(round, None, self.reason, **wanted)

    def _load_protocol_and_truths(self, task: Task, names: list[str]) -> None:
        """Together, since a new protocol may need columns that only the new truths have."""
        kind, staged = self.plan.tasks[task.name].kind, []
        for round in task.rounds.filter(name__in=names):
            table = self.given.rounds[round.name]
            if unknown := table.columns.keys() - kind.settings.headings.keys():
                raise Refusal(
                    f"rounds.{round.name}.columns: {min(unknown)} is none of {', '.join(kind.settings.headings)}."
                )
            if table.truth:
                source, own = self._file(table.truth), kind.with_settings(**table.columns).settings
                columns = {
                    name: key
                    for name, usual in own.headings.items()
                    if (key := heading_key(getattr(own, name))) not in ("", usual)
                }
                present = round.truth and not round.follows and (sha256_of(round.truth.file), round.truth.columns)
                if present != (sha256(source.data), columns):
                    staged.append(stage_truth(round, None, source, columns))
        if staged or kind.settings.model_dump() != task.protocol.model_dump():
            update_versions(task, None, kind, staged, self.reason)
        for file in staged:
            for warning in kind.warnings(load(file, kind)):
                self.say(f"{file.round.heading}: {warning}")

    def _exposure(self) -> dict[Round, object]:
        return {round: exposure_of(round) for round in self.challenge.rounds.filter(follows=None)}

    def _file(self, name: str) -> InputFile:
        return InputFile.from_path(self.folder / name)

    def _in_zone(self, value: Any) -> Any:
        is_bare = isinstance(value, datetime) and not value.tzinfo
        return value.replace(tzinfo=ZoneInfo(self.given.time_zone)) if is_bare else value
