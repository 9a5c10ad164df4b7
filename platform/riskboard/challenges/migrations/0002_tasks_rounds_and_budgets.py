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


def make_tasks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Each challenge had one kind, and a round's name said whether it was sealed."""
    for challenge in apps.get_model("challenges", "Challenge").objects.order_by("pk"):
        task = challenge.tasks.create(name="main", kind=challenge.kind, settings=challenge.settings)
        challenge.analyses.update(task=task)
        challenge.rounds.update(task=task)
    apps.get_model("challenges", "Round").objects.filter(name="validation").update(scores="live", position=-1)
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
        migrations.CreateModel(
            "Task",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.SlugField(db_index=False, max_length=30, verbose_name="short name")),
                ("title", models.CharField(blank=True, max_length=60)),
                ("kind", models.CharField(max_length=20)),
                ("settings", models.JSONField(default=dict)),
                ("challenge", models.ForeignKey("challenges.challenge", models.CASCADE, related_name="tasks")),
            ],
            {
                "ordering": ["pk"],
                "constraints": [models.UniqueConstraint(fields=("challenge", "name"), name="task_once")],
            },
        ),
        migrations.AddField(
            "declaredanalysis",
            "task",
            models.ForeignKey("challenges.task", models.CASCADE, null=True, related_name="analyses"),
        ),
        migrations.AddField(
            "round", "task", models.ForeignKey("challenges.task", models.CASCADE, null=True, related_name="rounds")
        ),
        migrations.AlterModelOptions("round", {"ordering": ["task_id", "position", "pk"]}),
        migrations.RemoveConstraint("round", "final_truth_private"),
        migrations.AlterField("round", "name", models.CharField(max_length=50, verbose_name="short name")),
        migrations.AddField("round", "title", models.CharField(blank=True, max_length=60)),
        migrations.AddField("round", "position", models.IntegerField(default=0)),
        migrations.AddField("round", "cancelled_deadline", models.DateTimeField(null=True)),
        migrations.AddField(
            "round",
            "scores",
            models.CharField(
                choices=[
                    ("live", "Live: public as soon as they are computed"),
                    ("sealed", "Sealed until you release them"),
                ],
                default="sealed",
                max_length=10,
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            "round",
            "uploads_by",
            models.CharField(
                choices=[
                    ("teams", "The teams"),
                    ("organisers", "The organisers, who run each team’s algorithm. Teams get no ids and no file"),
                ],
                default="teams",
                max_length=10,
            ),
        ),
        migrations.AddField(
            "round",
            "follows",
            models.ForeignKey("challenges.round", models.RESTRICT, blank=True, null=True, related_name="followers"),
        ),
        migrations.AddField("roundversion", "followed_release", models.PositiveIntegerField(null=True)),
        migrations.AddField("truthfile", "columns", models.JSONField(default=dict)),
        migrations.RunPython(start_budgets),
        migrations.RunPython(draw_secret_seeds),
        migrations.RunPython(make_tasks),
        migrations.AlterField(
            "declaredanalysis", "task", models.ForeignKey("challenges.task", models.CASCADE, related_name="analyses")
        ),
        migrations.AlterField(
            "round", "task", models.ForeignKey("challenges.task", models.CASCADE, related_name="rounds")
        ),
        migrations.RemoveField("declaredanalysis", "challenge"),
        migrations.AddField(
            "challenge",
            "organised_by",
            models.CharField(blank=True, help_text="The group to credit, and to cite as the author.", max_length=200),
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "place",
                    models.CharField(
                        choices=[
                            ("logo", "As the logo, beside the title"),
                            ("banner", "As the banner, on the overview and in link previews"),
                            ("pages", "In a page, where you paste its Markdown"),
                        ],
                        max_length=10,
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("file", models.CharField(max_length=200)),
                ("content_type", models.CharField(max_length=20)),
                ("challenge", models.ForeignKey("challenges.challenge", models.CASCADE, related_name="images")),
            ],
            options={"ordering": ["pk"]},
        ),
        migrations.AddField("challenge", "destroyed_at", models.DateTimeField(null=True)),
        migrations.RemoveField("challenge", "kind"),
        migrations.RemoveField("challenge", "settings"),
        migrations.AddConstraint(
            "round",
            models.CheckConstraint(
                condition=models.Q(scores="live", follows=None) | models.Q(truth_is_public=False),
                name="sealed_truth_private",
            ),
        ),
        migrations.AddConstraint(
            "round",
            models.CheckConstraint(
                condition=models.Q(scores="live") | models.Q(follows=None), name="benchmark_is_live"
            ),
        ),
    ]
