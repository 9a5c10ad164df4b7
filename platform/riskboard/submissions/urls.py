from django.urls import path

from riskboard.challenges.urls import CHALLENGE, ROUND
from riskboard.submissions import views

urlpatterns = [
    path(f"{CHALLENGE}how-to-submit/", views.how_to_submit, name="how_to_submit"),
    path(f"{ROUND}template.csv", views.template, name="template"),
    path(f"{ROUND}submit/", views.upload, name="upload"),
]
