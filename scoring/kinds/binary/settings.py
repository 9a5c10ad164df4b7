from pydantic import Field

from scoring.kinds.settings import KindSettings, MaxThreshold


class BinarySettings(KindSettings):
    """Score probabilities of a yes-or-no outcome."""

    summary = "Yes or no: the probability of an outcome that is known for everyone"
    kind_class = "scoring.kinds.binary.kind:Binary"
    asked_with_truth = ("outcome_name",)
    descriptive = ("rank_by", "outcome_name")

    rank_by: str = Field("auc", title="Official ranking")
    outcome_name: str = Field(
        "", max_length=60, title="What a 1 means", description="As readers should see it, such as “complete response”."
    )
    max_threshold: MaxThreshold = None

    @property
    def outcome(self) -> str:
        return self.outcome_name or "the outcome"
