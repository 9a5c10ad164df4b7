from django.urls import path

from riskboard.challenges.urls import API_ROUND, CHALLENGE, ORGANISE, ORGANISE_ROUND, ROUND
from riskboard.submissions.views import organising, uploading
from riskboard.support.serializers import with_token

urlpatterns = [
    path(f"{CHALLENGE}how-to-submit/", uploading.how_to_submit, name="how_to_submit"),
    path(f"{ROUND}template.csv", uploading.template, name="template"),
    path(f"{ROUND}submit/", uploading.upload, name="upload"),
    path(f"{ORGANISE}protocol/", organising.protocol, name="protocol"),
    path(f"{ORGANISE_ROUND}references/new/", organising.add_reference, name="add_reference"),
    path(f"{ORGANISE_ROUND}submissions/", organising.all_submissions, name="all_submissions"),
    path(f"{ORGANISE_ROUND}submissions/retry/", organising.retry, name="retry"),
    path(f"{ORGANISE_ROUND}submissions/<uuid:key>/set-aside/", organising.set_aside, name="set_aside"),
    path(f"{API_ROUND}template/", with_token(uploading.template, "get_template")),
]
