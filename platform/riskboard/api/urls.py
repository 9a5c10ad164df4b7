from django.urls import path
from drf_spectacular.views import SpectacularAPIView

from leaderboard.views import entries, record
from riskboard.api.helpers import with_token
from riskboard.api.views import challenges, leaderboards, submissions, teams
from riskboard.challenges import urls as pages
from riskboard.organise.views.rounds import export
from riskboard.submissions.views import template
from riskboard.teams.views import download

CHALLENGE = "api/v1/challenges/<slug:slug>/"
ROUND = f"{CHALLENGE}rounds/<round:name>/"
SUBMISSION = "api/v1/submissions/<uuid:key>/"

urlpatterns = [
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/challenges/", challenges.challenges),
    path(CHALLENGE, challenges.challenge),
    path(f"{CHALLENGE}join/", teams.join),
    path(f"{CHALLENGE}team/", teams.team),
    path(f"{CHALLENGE}team/members/<int:pk>/", teams.member),
    path(f"{CHALLENGE}team/invitations/", teams.invite),
    path(f"{CHALLENGE}team/invitations/<int:pk>/", teams.withdraw),
    path(f"{CHALLENGE}downloads/", teams.downloads),
    path("api/v1/invitations/<slug:key>/accept/", teams.accept),
    path(ROUND, challenges.round_details),
    path(f"{ROUND}close/", challenges.close),
    path(f"{ROUND}submissions/", submissions.submissions),
    path(f"{ROUND}check/", submissions.check),
    path(f"{ROUND}leaderboard/", leaderboards.leaderboard),
    path(f"{pages.ROUND}leaderboard.json", leaderboards.board_json, name="board_json"),
    path(f"{ROUND}compare/", leaderboards.compare),
    path(f"{ROUND}release/", leaderboards.release),
    path(SUBMISSION, submissions.submission, name="api_submission"),
    path(f"{SUBMISSION}report/", submissions.report),
    # The site's own downloads, so that each has its checks in one place.
    path(f"{CHALLENGE}downloads/<int:pk>/", with_token(download, "get_download")),
    path(f"{ROUND}template/", with_token(template, "get_template")),
    path(f"{ROUND}manifest/", with_token(record.manifest, "get_manifest")),
    path(f"{ROUND}export/", with_token(export, "get_export")),
    path(f"{SUBMISSION}result/", with_token(entries.result_file, "get_result")),
    path(f"{SUBMISSION}description/", with_token(entries.description_file, "get_description")),
]
