from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from riskboard.health import healthz

urlpatterns = [
    path("", include("riskboard.accounts.urls")),
    path("", include("riskboard.challenges.urls")),
    path("", include("riskboard.teams.urls")),
    path("", include("riskboard.submissions.urls")),
    path("", include("leaderboard.urls")),
    path("", include("riskboard.organise.urls")),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("healthz", healthz),
]
