from django.apps.registry import Apps
from django.core.management import call_command
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils import timezone


def give_back_addresses(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An account whose address was emptied by changing it gets the one that it asked for, if that is still free."""
    users = apps.get_model("accounts", "User").objects
    for user in users.filter(email=""):
        asked = apps.get_model("account", "EmailAddress").objects.filter(user=user).order_by("pk").last()
        if asked and not users.filter(email=asked.email).exists():
            asked.primary = True
            asked.save()
            users.filter(pk=user.pk).update(email=asked.email)
        else:
            user.emailaddress_set.all().delete()
            users.filter(pk=user.pk).update(email=f"account-{user.pk}@example.invalid")
    schema_editor.connection.check_constraints()  # PostgreSQL builds no index while such checks are pending


def create_cache_table(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    call_command("createcachetable", verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("account", "0009_emailaddress_unique_primary_email")]

    operations = [
        migrations.CreateModel(
            name="RecentPost",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("browser", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField(db_index=True, default=timezone.now)),
                ("location", models.TextField(blank=True)),
                ("cookies", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField("user", "former_addresses", models.JSONField(default=list)),
        migrations.RunPython(create_cache_table),
        migrations.RunPython(give_back_addresses),
    ]
