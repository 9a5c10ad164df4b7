from django.urls import path, register_converter

from riskboard.challenges import api
from riskboard.challenges.access import RoundName
from riskboard.challenges.views import public

register_converter(RoundName, "round")

CHALLENGE = "challenges/<slug:slug>/"
ROUND = f"{CHALLENGE}<round:name>/"
API_CHALLENGE = f"api/v1/{CHALLENGE}"
API_ROUND = f"{API_CHALLENGE}rounds/<round:name>/"

urlpatterns = [
    path("", public.home, name="home"),
    path(CHALLENGE, public.overview, name="challenge"),
    path(f"{CHALLENGE}pages/<int:pk>/", public.page, name="page"),
    path(f"{ROUND}truth.csv", public.public_truth, name="public_truth"),
    path("api/v1/challenges/", api.challenges),
    path(API_CHALLENGE, api.challenge),
    path(API_ROUND, api.round_details),
    path(f"{API_ROUND}close/", api.close),
]
