from django.urls import include, path

from riskboard.health import healthz
from riskboard.privacy import views as privacy
from riskboard.scoring_code import views as scoring_code

urlpatterns = [
    path("", include("riskboard.accounts.urls")),
    path("", include("riskboard.challenges.urls")),
    path("", include("riskboard.teams.urls")),
    path("", include("riskboard.submissions.urls")),
    path("", include("leaderboard.urls")),
    path("", include("riskboard.organise.urls")),
    path("", include("riskboard.api.urls")),
    path("privacy/", privacy.notice, name="privacy"),
    path("accounts/data/", privacy.your_data, name="your_data"),
    path("accounts/data.json", privacy.download, name="download_your_data"),
    path("scoring-code.zip", scoring_code.download, name="scoring_code"),
    path("healthz", healthz),
]
