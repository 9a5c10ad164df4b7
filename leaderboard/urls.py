from django.urls import path

from leaderboard.api import rounds, submissions
from leaderboard.views import board, comparing, entries, record
from riskboard.challenges.urls import API_ROUND, CHALLENGE, ROUND
from riskboard.support.serializers import with_token

SUBMISSION = "submissions/<uuid:key>/"

urlpatterns = [
    path(f"{CHALLENGE}evaluation/", record.evaluation, name="evaluation"),
    path(ROUND, board.leaderboard, name="leaderboard"),
    path(f"{ROUND}charts/", board.charts, name="charts"),
    path(f"{ROUND}leaderboard.csv", board.board_csv, name="board_csv"),
    path(f"{ROUND}leaderboard.json", board.board_json, name="board_json"),
    path(f"{ROUND}manifest.json", record.manifest, name="manifest"),
    path(f"{ROUND}compare/", comparing.compare, name="compare"),
    path(f"{ROUND}record/", record.record, name="record"),
    path(f"{ROUND}history/", entries.history, name="history"),
    path(SUBMISSION, entries.submission, name="submission"),
    path(f"{SUBMISSION}result.zip", entries.result_file, name="result_file"),
    path(f"{SUBMISSION}description.pdf", entries.description_file, name="description_file"),
    path(f"{SUBMISSION}share/", entries.share, name="share"),
    path(f"{API_ROUND}submissions/", submissions.submissions),
    path(f"{API_ROUND}check/", submissions.check),
    path(f"{API_ROUND}leaderboard/", rounds.leaderboard),
    path(f"{API_ROUND}compare/", rounds.compare),
    path(f"{API_ROUND}release/", rounds.release),
    path(f"{API_ROUND}manifest/", with_token(record.manifest, "get_manifest")),
    path(f"api/v1/{SUBMISSION}", submissions.submission, name="api_submission"),
    path(f"api/v1/{SUBMISSION}report/", submissions.report),
    path(f"api/v1/{SUBMISSION}result/", with_token(entries.result_file, "get_result")),
    path(f"api/v1/{SUBMISSION}description/", with_token(entries.description_file, "get_description")),
]
