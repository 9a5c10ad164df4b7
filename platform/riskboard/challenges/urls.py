from django.urls import path, register_converter

from riskboard.challenges import views
from riskboard.challenges.access import RoundName

register_converter(RoundName, "round")

CHALLENGE = "challenges/<slug:slug>/"
ROUND = f"{CHALLENGE}<round:name>/"

urlpatterns = [
    path(f"{CHALLENGE}images/<int:pk>/", views.image, name="image"),
    path(f"{CHALLENGE}pages/<int:pk>/", views.page, name="page"),
    path(f"{ROUND}truth.csv", views.public_truth, name="public_truth"),
]
