from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("teams", "0001_initial")]

    operations = [
        migrations.AddField("participant", "notice", models.TextField(blank=True)),
        migrations.AlterField(
            "participant",
            "state",
            models.CharField(
                choices=[("waiting", "Waiting"), ("approved", "Approved"), ("declined", "Declined"), ("left", "Left")],
                max_length=10,
            ),
        ),
    ]
