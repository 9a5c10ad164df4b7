from django.urls import path

from riskboard.challenges.urls import API_CHALLENGE, CHALLENGE
from riskboard.support.serializers import with_token
from riskboard.teams import api
from riskboard.teams.views import taking_part

urlpatterns = [
    path(f"{CHALLENGE}join/", taking_part.join, name="join"),
    path(f"{CHALLENGE}team/", taking_part.team, name="team"),
    path(f"{CHALLENGE}team/members/<int:pk>/remove/", taking_part.remove_member, name="remove_member"),
    path(
        f"{CHALLENGE}invitations/<int:pk>/withdraw/",
        taking_part.withdraw_invitation,
        name="withdraw_invitation",
    ),
    path(f"{CHALLENGE}downloads/<int:pk>/", taking_part.download, name="download"),
    path("invitations/<slug:key>/", taking_part.invitation, name="invitation"),
    path(f"{API_CHALLENGE}join/", api.join),
    path(f"{API_CHALLENGE}team/", api.team),
    path(f"{API_CHALLENGE}team/members/<int:pk>/", api.member),
    path(f"{API_CHALLENGE}team/invitations/", api.invite),
    path(f"{API_CHALLENGE}team/invitations/<int:pk>/", api.withdraw),
    path(f"{API_CHALLENGE}downloads/", api.downloads),
    path(f"{API_CHALLENGE}downloads/<int:pk>/", with_token(taking_part.download, "get_download")),
    path("api/v1/invitations/<slug:key>/accept/", api.accept),
]
