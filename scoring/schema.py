"""The base of all settings that organisers write. It needs no NumPy, so that `--help` can read them."""

import csv
import re
from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from scoring.refusal import FieldRefusal


class Schema(BaseModel):
    """Its fields are a form's, a TOML table's keys and a command's options. Titles and descriptions label them."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, values: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            by_field: dict[str, list[str]] = {}
            for fault in error.errors():
                field = ".".join(part for part in fault["loc"] if isinstance(part, str))
                by_field.setdefault(field, []).append(fault["msg"].removeprefix("Value error, "))
            raise FieldRefusal(by_field) from None

    def shown(self, name: str) -> str:
        return as_text(getattr(self, name))

    def stated(self) -> list[tuple[str, str]]:
        """Each setting's title and value."""
        return [(field.title or name, self.shown(name)) for name, field in type(self).model_fields.items()]


def as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} = {item}" for key, item in value.items()) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    items = value if isinstance(value, tuple) else [] if value is None else [value]
    return ", ".join(str(item).removesuffix(".0") for item in items) or "none"


def split_list(text: str) -> list[str]:
    """As typed in a form or an option. An item with a comma stands in quotes."""
    return [
        item.strip()
        for item in next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
        if item.strip()
    ]


def join_list(items: Iterable[object], separator: str = ",") -> str:
    texts = (str(item).removesuffix(".0") for item in items)
    return separator.join('"{}"'.format(text.replace('"', '""')) if re.search('[,"]', text) else text for text in texts)
