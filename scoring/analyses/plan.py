"""The part of a challenge's TOML file that says what is computed."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scoring.kinds.analysis import Analysis
from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.registry import installed_kinds
from scoring.refusal import Refusal
from scoring.schema import Schema

FIRST_TASK = "main"  # the name of the task that stands at the top of the file


class TaskTable(Schema):
    title: str = ""
    kind: str = ""
    protocol: dict[str, Any] = {}
    analyses: list[dict[str, Any]] = []


class Tasks(Schema):
    tasks: dict[str, TaskTable]


@dataclass(frozen=True)
class TaskPlan:
    title: str
    kind: AnyKind
    analyses: list[Analysis]


@dataclass(frozen=True)
class Plan:
    tasks: dict[str, TaskPlan]  # by name
    rest: dict[str, Any]  # what only the site reads

    def task(self, name: str = "") -> TaskPlan:
        """By default the first."""
        if name and name not in self.tasks:
            raise Refusal(f"There is no task “{name}”. These are: {', '.join(self.tasks)}.")
        return self.tasks[name or next(iter(self.tasks))]


def read_plan(path: Path) -> Plan:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} is not valid TOML in UTF-8: {error}") from None
    if isinstance(values.get("analyses"), dict):
        raise Refusal(f"{path}: start each analysis with [[analyses]], in double brackets.")
    at_top = {key: values.pop(key) for key in ("kind", "protocol", "analyses") if key in values}
    tables = Tasks.checked({"tasks": values.pop("tasks", {})}).tasks
    if at_top or not tables:
        named = tables.pop(FIRST_TASK, TaskTable())
        if named.model_fields_set - {"title"}:
            raise Refusal(
                f"{path}: the task at the top is called {FIRST_TASK}, so [tasks.{FIRST_TASK}] can add only its title."
            )
        tables = {FIRST_TASK: TaskTable.checked(at_top | {"title": named.title})} | tables
    return Plan({name: _task_plan(path, name, table) for name, table in tables.items()}, values)


def _task_plan(path: Path, name: str, table: TaskTable) -> TaskPlan:
    if table.kind not in installed_kinds():
        where = "" if name == FIRST_TASK else f" in [tasks.{name}]"
        raise Refusal(f"{path} needs a kind{where}: {' or '.join(installed_kinds())}.")
    kind = load_kind(table.kind, table.protocol)
    return TaskPlan(table.title, kind, [kind.analysis(each) for each in table.analyses])
