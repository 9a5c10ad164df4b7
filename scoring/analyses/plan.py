"""The part of a challenge's TOML file that says what is computed."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scoring.kinds.analysis import Analysis
from scoring.kinds.base import AnyKind, load_kind
from scoring.kinds.registry import installed_kinds
from scoring.refusal import Refusal


@dataclass(frozen=True)
class Plan:
    kind: AnyKind
    analyses: list[Analysis]
    rest: dict[str, Any]  # what only the site reads


def read_plan(path: Path) -> Plan:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} is not valid TOML in UTF-8: {error}") from None
    name = str(values.pop("kind", ""))
    if name not in installed_kinds():
        raise Refusal(f"{path} needs a kind: {' or '.join(installed_kinds())}.")
    kind, declared = load_kind(name, values.pop("protocol", {})), values.pop("analyses", [])
    if not isinstance(declared, list) or not all(isinstance(each, dict) for each in declared):
        raise Refusal(f"{path}: start each analysis with [[analyses]], in double brackets.")
    return Plan(kind, [kind.analysis(each) for each in declared], values)
