from django.urls import path

from riskboard.challenges.urls import API_ROUND, CHALLENGE, ROUND
from riskboard.submissions.views import uploading
from riskboard.support.serializers import with_token

urlpatterns = [
    path(f"{CHALLENGE}how-to-submit/", uploading.how_to_submit, name="how_to_submit"),
    path(f"{ROUND}template.csv", uploading.template, name="template"),
    path(f"{ROUND}submit/", uploading.upload, name="upload"),
    path(f"{API_ROUND}template/", with_token(uploading.template, "get_template")),
]
