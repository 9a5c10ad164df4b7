"""An entry's metrics and curves, and its differences from another."""

from typing import Any

from rest_framework import serializers


class EstimateSerializer(serializers.Serializer[Any]):
    estimate = serializers.FloatField(allow_null=True)
    lower = serializers.FloatField(allow_null=True)
    upper = serializers.FloatField(allow_null=True)
    reason = serializers.CharField(required=False, help_text="Why a value is null.")
    grid = serializers.ListField(
        child=serializers.FloatField(), required=False, help_text="The horizons of an integrated score, in years."
    )
    sensitivity = serializers.FloatField(required=False, help_text="At which specificity is read.")
    undefined_resamples = serializers.IntegerField(required=False)


class CurveSerializer(serializers.Serializer[Any]):
    x = serializers.ListField(child=serializers.FloatField())
    y = serializers.ListField(child=serializers.FloatField(allow_null=True))
    lower = serializers.ListField(child=serializers.FloatField(allow_null=True))
    upper = serializers.ListField(child=serializers.FloatField(allow_null=True))
    reason = serializers.CharField(required=False, help_text="Why values are null.")
    pooled = serializers.BooleanField(required=False, help_text="Drawn from pools of subjects, to protect them.")
    pools = serializers.IntegerField(required=False)
    pool_size = serializers.IntegerField(required=False, help_text="The fewest subjects in a pool.")


class ReportSerializer(serializers.Serializer[Any]):
    format = serializers.IntegerField()
    scoring_version = serializers.CharField()
    setting = serializers.DictField()
    metrics = serializers.DictField(child=EstimateSerializer())
    curves = serializers.DictField(child=CurveSerializer())


class DifferenceSerializer(EstimateSerializer):
    a = serializers.UUIDField()
    b = serializers.UUIDField()
    metric = serializers.CharField()
    p = serializers.FloatField(allow_null=True)
    better = serializers.CharField(allow_null=True, help_text="a or b, from the exact interval; null if that holds 0.")


class ComparisonsSerializer(serializers.Serializer[Any]):
    comparisons = DifferenceSerializer(many=True)
