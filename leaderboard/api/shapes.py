"""The API's replies, as the OpenAPI schema describes them."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    DictField,
    FileField,
    FloatField,
    IntegerField,
    ListField,
    UUIDField,
)

from riskboard.support.serializers import Plain

RELEASE = OpenApiParameter("release", int, description="An earlier release; else the latest.")
RANK_BY = OpenApiParameter("rank_by", str, description="A ranking metric; else the protocol's.")


class Errors(Plain):
    errors = ListField(child=CharField())  # type: ignore[assignment]


class Estimate(Plain):
    estimate = FloatField(allow_null=True)
    lower = FloatField(allow_null=True)
    upper = FloatField(allow_null=True)
    reason = CharField(required=False, help_text="Why a value is null.")
    grid = ListField(child=FloatField(), required=False, help_text="The horizons of an integrated score, in years.")
    sensitivity = FloatField(required=False, help_text="At which specificity is read.")


class Curve(Plain):
    x = ListField(child=FloatField())
    y = ListField(child=FloatField(allow_null=True))
    lower = ListField(child=FloatField(allow_null=True))
    upper = ListField(child=FloatField(allow_null=True))
    pooled = BooleanField(required=False, help_text="Drawn from pools of subjects, to protect them.")
    pools = IntegerField(required=False)
    pool_size = IntegerField(required=False, help_text="The fewest subjects in a pool.")


class Report(Plain):
    format = IntegerField()
    scoring_version = CharField()
    setting = DictField()
    metrics = DictField(child=Estimate())
    curves = DictField(child=Curve())


class Upload(Plain):
    result = FileField(help_text="result.zip")
    description = FileField(help_text="A PDF.")
    description_is_public = BooleanField(default=False)
    algorithm = CharField(required=False)
    algorithm_version = CharField(required=False)
    company = CharField(required=False)


class Trial(Plain):
    result = FileField(help_text="result.zip")
    description = FileField(help_text="A PDF.", required=False)


class Checked(Plain):
    notes = ListField(child=CharField())
    uploads_left = IntegerField(allow_null=True, help_text="Null if the round has no total limit.")


class Sharing(Plain):
    description_is_public = BooleanField()


class Receipt(Plain):
    received_at = DateTimeField()
    sha256 = CharField()
    track = CharField()
    counts = BooleanField()
    notes = ListField(child=CharField())
    description_is_public = BooleanField()
    uploads_left = IntegerField(allow_null=True, help_text="Of the team, now. Null if the round has no total limit.")


class Submission(Plain):
    id = UUIDField()
    url = CharField()
    team = CharField()
    status = CharField(help_text="queued, scoring, scored, accepted, failed, outdated or set_aside")
    explanation = CharField()
    metrics = DictField(child=Estimate(), allow_null=True)
    receipt = Receipt(allow_null=True, help_text="For the team and the organisers.")


class Stability(Plain):
    best_rank = IntegerField()
    worst_rank = IntegerField()
    first_share = FloatField()
    level_with_leader = BooleanField(allow_null=True)


class Row(Plain):
    rank = IntegerField(allow_null=True)
    team = CharField()
    submission = UUIDField()
    algorithm = CharField()
    received_at = DateTimeField()
    post_hoc = BooleanField(help_text="A reference entry that was added once a team had a score.")
    stability = Stability(allow_null=True)
    metrics = DictField(child=Estimate())


class Leaderboard(Plain):
    format = IntegerField()
    sealed = BooleanField()
    release = IntegerField(allow_null=True)
    latest_release = IntegerField(allow_null=True)
    official = BooleanField(help_text="It is public, current, and ranked by the protocol's metric.")
    rescoring = BooleanField(help_text="These are the last complete scores, and new ones are being computed.")
    scoring_version = CharField(allow_null=True)
    rank_by = CharField()
    results = Row(many=True)
    references = Row(many=True)


class Difference(Estimate):
    a = UUIDField()
    b = UUIDField()
    metric = CharField()
    p = FloatField(allow_null=True)
    better = CharField(allow_null=True, help_text="a or b, from the exact interval; null if that holds 0.")


class Comparisons(Plain):
    comparisons = Difference(many=True)


class Reason(Plain):
    reason = CharField(default="", allow_blank=True, max_length=500, help_text="Needed from the second release on.")


class Released(Plain):
    release = IntegerField()
    released_at = DateTimeField()
