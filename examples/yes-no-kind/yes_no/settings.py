"""Each field becomes a form field, a TOML key and an option. Import no NumPy here, so that --help stays instant."""

from pydantic import Field

from scoring.kinds.settings import KindSettings


class YesNoSettings(KindSettings):
    """Score probabilities of a yes-or-no outcome."""

    summary = "Separation: how far apart the probabilities of cases and controls lie"
    kind_class = "yes_no.kind:YesNo"

    rank_by: str = Field("separation", title="Official ranking")
    outcome: str = Field("the outcome", min_length=1, title="What a 1 in the truth means")
