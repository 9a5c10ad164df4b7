from pydantic import Field

from scoring.kinds.settings import MaxThreshold, Thresholds
from scoring.kinds.yes_or_no.settings import YesOrNoSettings


class BinarySettings(YesOrNoSettings):
    """Score probabilities of a yes-or-no outcome."""

    summary = "Yes or no: the probability of an outcome that is known for everyone"
    kind_class = "scoring.kinds.binary.kind:Binary"
    asked_with_truth = ("outcome_name",)
    headings = {"id_column": "id", "event_column": "outcome"}
    descriptive = ("rank_by", "outcome_name")

    rank_by: str = Field("auc", title="Official ranking")
    outcome_name: str = Field(
        "",
        max_length=60,
        title="What the outcome is",
        description="As readers should see it, such as “complete response”.",
    )
    max_threshold: MaxThreshold = None
    thresholds: Thresholds = ()

    @property
    def outcome(self) -> str:
        return self.outcome_name or "the outcome"
