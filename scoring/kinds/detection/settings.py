from pydantic import Field

from scoring.kinds.settings import IF_UNUSUAL
from scoring.kinds.yes_or_no.settings import YesOrNoSettings


class DetectionSettings(YesOrNoSettings):
    """Score likelihoods of cancer in each breast."""

    summary = "Detection: the likelihood of cancer in each breast"
    kind_class = "scoring.kinds.detection.kind:Detection"
    headings = {"id_column": "exam", "laterality_column": "laterality", "event_column": "cancer"}
    descriptive = ("rank_by", "radiologist_specificity")

    rank_by: str = Field("score", title="Official ranking")
    laterality_column: str = Field("", title="Column of sides", description=IF_UNUSUAL)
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
