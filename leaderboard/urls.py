from django.urls import path

from leaderboard.views import board, cohorts, comparison, entries, front, record
from riskboard.challenges.urls import CHALLENGE, ROUND

SUBMISSION = "submissions/<uuid:key>/"

urlpatterns = [
    path("", front.home, name="home"),
    path(CHALLENGE, front.overview, name="challenge"),
    path(f"{CHALLENGE}evaluation/", record.evaluation, name="evaluation"),
    path(f"{CHALLENGE}cohorts/", cohorts.cohorts, name="cohorts"),
    path(f"{CHALLENGE}cohorts/charts/", cohorts.chart_data, name="cohort_charts"),
    path(ROUND, board.leaderboard, name="leaderboard"),
    path(f"{ROUND}charts/", board.chart_data, name="charts"),
    path(f"{ROUND}leaderboard.csv", board.board_csv, name="board_csv"),
    path(f"{ROUND}manifest.json", record.manifest, name="manifest"),
    path(f"{ROUND}compare/", comparison.compare, name="compare"),
    path(f"{ROUND}record/", record.record, name="record"),
    path(f"{ROUND}history/", entries.history, name="history"),
    path(SUBMISSION, entries.submission, name="submission"),
    path(f"{SUBMISSION}result.zip", entries.result_file, name="result_file"),
    path(f"{SUBMISSION}description.pdf", entries.description_file, name="description_file"),
    path(f"{SUBMISSION}share/", entries.share, name="share"),
]
