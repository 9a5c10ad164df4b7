from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("teams", "0001_initial")]

    operations = [migrations.AddField("participant", "notice", models.TextField(blank=True))]
