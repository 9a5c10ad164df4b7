"""The base of protocols and analyses."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from scoring.refusal import Refusal


class Declaration(BaseModel):
    """Settings that organisers write, in a form or in TOML. Titles and descriptions label the form."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def checked(cls, values: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            causes = (
                ": ".join(
                    [
                        *filter(None, [".".join(p for p in fault["loc"] if isinstance(p, str))]),
                        fault["msg"].removeprefix("Value error, "),
                    ]
                )
                for fault in error.errors()
            )
            raise Refusal(*causes) from None

    def shown(self, name: str) -> str:
        value = getattr(self, name)
        if isinstance(value, dict):
            return ", ".join(f"{key} = {item}" for key, item in value.items()) or "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        items = value if isinstance(value, tuple) else [] if value is None else [value]
        return ", ".join(str(item).removesuffix(".0") for item in items) or "none"

    def stated(self) -> list[tuple[str, str]]:
        """Each setting's title and value."""
        return [(field.title or name, self.shown(name)) for name, field in type(self).model_fields.items()]
