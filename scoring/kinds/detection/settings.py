from pydantic import Field

from scoring.kinds.settings import KindSettings


class DetectionSettings(KindSettings):
    """Score likelihoods of cancer in each breast."""

    summary = "Detection: the likelihood of cancer in each breast"
    kind_class = "scoring.kinds.detection.kind:Detection"
    descriptive = ("rank_by", "radiologist_specificity")

    rank_by: str = Field("score", title="Official ranking")
    sensitivity: float = Field(
        0.9,
        gt=0,
        le=1,
        title="Radiologists’ correct recall rate",
        description="The sensitivity at which specificity is read, between 0 and 1.",
    )
    radiologist_specificity: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Radiologists’ specificity",
        description="Optional and public: it marks their operating point on the ROC curve.",
    )
