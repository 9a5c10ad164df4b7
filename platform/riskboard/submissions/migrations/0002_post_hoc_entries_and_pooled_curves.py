from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, OuterRef

POOLED = ":pooled"


def label_late_references(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    scores = apps.get_model("submissions", "Evaluation").objects.filter(state="done", submission__team__isnull=False)
    earlier = scores.filter(version__round=OuterRef("round"), finished_at__lt=OuterRef("received_at"))
    apps.get_model("submissions", "Submission").objects.filter(Exists(earlier), team=None).update(is_post_hoc=True)


def withdraw_descriptions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Those that a later, private upload replaced or sent again."""
    submissions = apps.get_model("submissions", "Submission").objects
    for public in submissions.filter(description_is_public=True):
        later = submissions.filter(team=public.team_id, received_at__gt=public.received_at, description_is_public=False)
        same_file = later.filter(description_file__endswith=public.description_file.rpartition("-")[2])
        if same_file.exists() or later.filter(round=public.round_id, track=public.track).exists():
            submissions.filter(pk=public.pk).update(description_is_public=False)


def restate_reports(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The same published points, in the form that reports now have."""
    scored = apps.get_model("submissions", "Evaluation").objects.filter(state="done")
    for evaluation in scored.select_related("version").defer("resamples").iterator(100):
        for key, curve in list(evaluation.curves.items()):
            if key.endswith(POOLED):
                curve["pool_size"] = 10
            elif "safe" in curve:
                evaluation.curves[key + POOLED] = _safe_points(curve, curve.pop("safe"))
        if evaluation.version.kind == "detection":
            for key in ("score", "specificity"):
                evaluation.summary["metrics"][key]["sensitivity"] = evaluation.version.settings["sensitivity"]
        evaluation.save(update_fields=["summary", "curves"])


def _safe_points(curve: dict[str, Any], safe: list[bool]) -> dict[str, Any]:
    ends = ("x", "y", "lower", "upper")
    kept = curve | {end: [value for value, is_safe in zip(curve[end], safe, strict=True) if is_safe] for end in ends}
    return kept if all(safe) else kept | {"reason": "Points that would set fewer than 10 subjects apart are left out."}


class Migration(migrations.Migration):
    dependencies = [("submissions", "0001_initial")]

    operations = [
        migrations.AlterField(model_name="submission", name="track", field=models.CharField(max_length=10)),
        migrations.AddField("submission", "is_post_hoc", models.BooleanField(default=False)),
        migrations.AddField("submission", "by_organisers", models.BooleanField(default=False)),
        migrations.RunPython(label_late_references),
        migrations.RunPython(withdraw_descriptions),
        migrations.RunPython(restate_reports),
    ]
