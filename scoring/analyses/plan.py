"""The part of a challenge's TOML file that says what is computed."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scoring.analyses.declaration import Analysis
from scoring.kinds import KINDS, Protocol
from scoring.refusal import Refusal


@dataclass(frozen=True)
class Plan:
    protocol: Protocol
    analyses: list[Analysis]
    rest: dict[str, Any]  # what only the site reads


def read_plan(path: Path) -> Plan:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} is not valid TOML in UTF-8: {error}") from None
    kind = KINDS.get(str(values.pop("kind", "")))
    if not kind:
        raise Refusal(f"{path} needs a kind: {' or '.join(KINDS)}.")
    protocol, declared = kind.checked(values.pop("protocol", {})), values.pop("analyses", [])
    if not isinstance(declared, list):
        raise Refusal(f"{path}: start each analysis with [[analyses]], in double brackets.")
    return Plan(protocol, [Analysis.checked(analysis) for analysis in declared], values)
