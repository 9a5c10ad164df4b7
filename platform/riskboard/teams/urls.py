from django.urls import path

from riskboard.challenges.urls import API_CHALLENGE, CHALLENGE, ORGANISE
from riskboard.support.serializers import with_token
from riskboard.teams import api
from riskboard.teams.views import organising, taking_part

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
    path(f"{ORGANISE}participants/", organising.participants, name="participants"),
    path(f"{ORGANISE}participants/<int:pk>/approve/", organising.approve, name="approve"),
    path(f"{ORGANISE}participants/<int:pk>/decline/", organising.decline, name="decline"),
    path(
        f"{ORGANISE}teams/<int:pk>/disqualify/",
        organising.judge_team,
        {"disqualified": True},
        name="disqualify",
    ),
    path(
        f"{ORGANISE}teams/<int:pk>/reinstate/",
        organising.judge_team,
        {"disqualified": False},
        name="reinstate",
    ),
    path(f"{ORGANISE}announcements/new/", organising.announce, name="announce"),
    path(f"{ORGANISE}organisers/", organising.organisers, name="organisers"),
    path(f"{ORGANISE}organisers/<int:pk>/remove/", organising.remove_organiser, name="remove_organiser"),
    path(f"{API_CHALLENGE}join/", api.join),
    path(f"{API_CHALLENGE}team/", api.team),
    path(f"{API_CHALLENGE}team/members/<int:pk>/", api.member),
    path(f"{API_CHALLENGE}team/invitations/", api.invite),
    path(f"{API_CHALLENGE}team/invitations/<int:pk>/", api.withdraw),
    path(f"{API_CHALLENGE}downloads/", api.downloads),
    path(f"{API_CHALLENGE}downloads/<int:pk>/", with_token(taking_part.download, "get_download")),
    path("api/v1/invitations/<slug:key>/accept/", api.accept),
]
