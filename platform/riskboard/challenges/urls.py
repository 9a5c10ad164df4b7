from django.urls import path, register_converter

from riskboard.challenges import api
from riskboard.challenges.access import RoundName
from riskboard.challenges.views import organising, public

register_converter(RoundName, "round")

CHALLENGE = "challenges/<slug:slug>/"
ROUND = f"{CHALLENGE}<round:name>/"
ORGANISE = f"{CHALLENGE}organise/"
ORGANISE_ROUND = f"{ORGANISE}<round:name>/"
API_CHALLENGE = f"api/v1/{CHALLENGE}"
API_ROUND = f"{API_CHALLENGE}rounds/<round:name>/"

urlpatterns = [
    path("", public.home, name="home"),
    path(CHALLENGE, public.overview, name="challenge"),
    path(f"{CHALLENGE}pages/<int:pk>/", public.page, name="page"),
    path(f"{CHALLENGE}evaluation/", public.evaluation, name="evaluation"),
    path(f"{ROUND}truth.csv", public.public_truth, name="public_truth"),
    path("new-challenge/", organising.create, name="create"),
    path(f"{ORGANISE}details/", organising.details, name="details"),
    path(f"{ORGANISE}publish/", organising.publish, name="publish"),
    path(f"{ORGANISE}content/", organising.content, name="content"),
    path(f"{ORGANISE}pages/new/", organising.edit_page, name="add_page"),
    path(f"{ORGANISE}pages/<int:pk>/", organising.edit_page, name="edit_page"),
    path(f"{ORGANISE}downloads/new/", organising.add_download, name="add_download"),
    path(f"{ORGANISE}analyses/new/", organising.add_analysis, name="add_analysis"),
    *(
        path(f"{ORGANISE}{among}/<int:pk>/remove/", organising.remove, {"among": among}, name=f"remove_{among}")
        for among in ("pages", "downloads", "announcements", "analyses")
    ),
    path(f"{ORGANISE}log/", organising.audit_log, name="audit_log"),
    path(f"{ORGANISE_ROUND}dates/", organising.dates, name="dates"),
    path(f"{ORGANISE_ROUND}close/", organising.close, name="close"),
    path("api/v1/challenges/", api.challenges),
    path(API_CHALLENGE, api.challenge),
    path(API_ROUND, api.round_details),
    path(f"{API_ROUND}close/", api.close),
]
