"""Which headings name a risk, and at what horizon."""

import re

from scoring.reading.table import Table
from scoring.reading.wording import listed
from scoring.refusal import Refusal

YEARS = r"(\d{1,3}(?:_\d{1,20})?)"  # in snake case 2.5 is 2_5
UNIT = r"_?(?:y|yrs?|years?)"
HEADING = re.compile(rf"(?:risk|year|risk_year)_?{YEARS}(?:{UNIT})?|x?{YEARS}{UNIT}_risk")  # R adds the x


def heading_for(horizon: float) -> str:
    return f"risk_{float(horizon)!r}".removesuffix(".0")


def named_horizon(heading: str, bare: float) -> float | None:
    """The years in a snake-case heading. `bare` is the horizon of a plain "risk"."""
    if heading == "risk":
        return float(bare)
    found = HEADING.fullmatch(heading)
    return (float((found[1] or found[2]).replace("_", ".")) or None) if found else None


def risk_headings(table: Table, horizon: float) -> dict[float, str]:
    """The table's risk columns, from the shortest horizon to the longest."""
    headings: dict[float, str] = {}
    for heading in table.headings:
        if years := named_horizon(heading, horizon):
            if years in headings:
                raise Refusal(
                    f"{table.rows.name}: two columns hold the {years:g}-year risk: "
                    f"{listed([headings[years], heading])}. Keep only one of them."
                )
            headings[years] = heading
    return dict(sorted(headings.items()))


def later_by(years: float, delay: float) -> float:
    return round(years + delay, 10)  # or 0.1 + 0.2 would match no column
