from typing import Self

from pydantic import Field, model_validator

from scoring.events import Label, codes_of
from scoring.kinds.settings import AS_WRITTEN, DESIGN, IF_UNUSUAL, KindSettings, TopShares


class YesOrNoSettings(KindSettings):
    reading = (*DESIGN, "causes")
    option_names = {"causes": "--cause"}
    option_aliases = {"event_column": "--outcome-column", "control_codes": "--censor-codes"}

    event_column: str = Field("", title="Column of outcomes", description=IF_UNUSUAL)
    causes: tuple[Label, ...] = Field((1,), min_length=1, title="Values that mean yes", description=AS_WRITTEN)
    control_codes: tuple[Label, ...] = Field(
        (), title="Values that mean no", description="Beside 0. Of two values, it is enough to name the one for yes."
    )
    top_shares: TopShares = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if set(codes_of(self.causes)) & set(codes_of(self.control_codes)):
            raise ValueError("A value cannot mean both yes and no.")
        return self

    def shown(self, name: str) -> str:
        return "all others" if name == "control_codes" and not self.control_codes else super().shown(name)
