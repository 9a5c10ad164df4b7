from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def start_budgets(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    rounds, now = apps.get_model("challenges", "Round").objects, timezone.now()
    rounds.update(budget_starts_at=now)
    opened = rounds.filter(challenge__is_published=True, version__isnull=False, opens_at__lte=now)
    for round in opened.filter(name="validation", truth_is_public=False):
        apps.get_model("challenges", "LogEntry").objects.create(
            challenge_id=round.challenge_id,
            public_in=round,
            text="Each team has 20 scored uploads in the validation round, counted from now. "
            "Its curves are drawn from larger pools, and its seed is secret.",
            reason="The software was upgraded, so that scores tell less of the private outcomes.",
        )


def draw_secret_seeds(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A published seed is known, and so is the default. Versions and releases keep theirs."""
    for challenge in apps.get_model("challenges", "Challenge").objects.all():
        if challenge.is_published or not challenge.settings.get("seed"):
            challenge.settings["seed"] = None
            challenge.save(update_fields=["settings"])
    schema_editor.connection.check_constraints()  # PostgreSQL builds no index while such checks are pending


class Migration(migrations.Migration):
    dependencies = [("challenges", "0001_initial")]

    operations = [
        migrations.AddField("round", "budget_starts_at", models.DateTimeField(null=True)),
        migrations.AddField("round", "total_limit", models.PositiveIntegerField(null=True)),
        migrations.AddField(
            "round",
            "previous_version",
            models.ForeignKey(null=True, on_delete=models.PROTECT, related_name="+", to="challenges.roundversion"),
        ),
        migrations.AlterField(
            "challenge",
            "needs_approval",
            models.BooleanField(
                default=True,
                help_text="Without it, one person can multiply a team’s limit on uploads by making more accounts.",
                verbose_name="organisers approve each person who joins",
            ),
        ),
        migrations.RunPython(start_budgets),
        migrations.RunPython(draw_secret_seeds),
    ]
