"""A challenge as the TOML file that `riskboard load` reads."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import tomli_w

from riskboard.challenges.models import Challenge, Round, Task
from riskboard.organise.toml_schema import Details, Schedule
from scoring.analyses.plan import FIRST_TASK
from scoring.reading.table import heading_key

PREFACE = """\
# Edit this, and apply it with: riskboard load FILE --reason "…"
# It names no files, so truths, reference entries and files for download stay as they are.
# Under another slug it makes a new draft.
"""
SEED_WARNING = "# It holds a seed, which must stay secret.\n"


def challenge_as_toml(challenge: Challenge) -> str:
    values: dict[str, Any] = {"slug": challenge.slug} | {
        name: getattr(challenge, name) for name in Details.model_fields
    }
    values["organisers"] = challenge.organiser_addresses()
    tasks = {task.name: _task(task) for task in challenge.tasks.all()}
    has_seed = any("seed" in task["protocol"] for task in tasks.values())
    if next(iter(tasks)) == FIRST_TASK:
        first = tasks[FIRST_TASK]
        values |= {key: first.pop(key) for key in ("kind", "protocol", "analyses") if key in first}
    values["tasks"] = _stated(tasks)
    values["rounds"] = {round.name: _round(round) for round in challenge.rounds.all()}
    values["pages"] = list(challenge.pages.values("title", "body"))
    values["downloads"] = list(challenge.downloads.exclude(url="").values("title", "url"))
    return f"{PREFACE}{SEED_WARNING * has_seed}\n{tomli_w.dumps(_stated(values), multiline_strings=True)}"


def _task(task: Task) -> dict[str, Any]:
    protocol = _stated(task.protocol.model_dump(mode="json"))
    analyses = [declared.settings for declared in task.analyses.all()]
    return _stated({"title": task.title, "kind": task.kind, "protocol": protocol, "analyses": analyses})


def _round(round: Round) -> dict[str, Any]:
    zone = ZoneInfo(round.challenge.time_zone)
    schedule = {name: getattr(round, name) or None for name in Schedule.model_fields}
    return _stated(
        {
            "title": round.title,
            "task": "" if round.task.is_alone else round.task.name,
            "scores": round.scores,
            "uploads_by": round.uploads_by,
            "follows": round.follows.name if round.follows else "",
            "columns": _own_columns(round),
            **{
                name: value.astimezone(zone) if isinstance(value, datetime) else value
                for name, value in schedule.items()
            },
        }
    )


def _own_columns(round: Round) -> dict[str, str]:
    if not round.truth or round.follows:
        return {}
    protocol = round.task.protocol
    own = {name: round.truth.columns.get(name, usual) for name, usual in protocol.headings.items()}
    return {
        name: heading
        for name, heading in own.items()
        if heading != heading_key(getattr(protocol, name) or protocol.headings[name])
    }


def _stated(values: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null, and an empty value is the default of every key that can have one."""
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}
