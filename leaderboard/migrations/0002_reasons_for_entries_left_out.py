from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def restate_results(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for job in apps.get_model("leaderboard", "AnalysisJob").objects.filter(state="done").iterator(5):
        result, version = job.result, job.run.version
        result["left_out"] = dict.fromkeys(result["left_out"], "It lacks the predictions for this analysis.")
        for entry in (entry for group in result["groups"] for entry in group["entries"]):
            entry["post_hoc"] = False  # as it was analysed
            if version.kind == "detection":
                for key in ("score", "specificity"):
                    entry["report"]["metrics"][key]["sensitivity"] = version.settings["sensitivity"]
        job.save(update_fields=["result"])


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0001_initial")]

    operations = [
        migrations.AddField("analysisrun", "participation", models.JSONField(null=True)),
        migrations.RunPython(restate_results),
    ]
