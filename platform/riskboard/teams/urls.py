from django.urls import path

from riskboard.challenges.urls import CHALLENGE
from riskboard.teams import views

urlpatterns = [
    path(f"{CHALLENGE}join/", views.join, name="join"),
    path(f"{CHALLENGE}leave/", views.leave, name="leave"),
    path(f"{CHALLENGE}team/", views.team, name="team"),
    path(f"{CHALLENGE}team/members/<int:pk>/remove/", views.remove_member, name="remove_member"),
    path(
        f"{CHALLENGE}invitations/<int:pk>/withdraw/",
        views.withdraw_invitation,
        name="withdraw_invitation",
    ),
    path(f"{CHALLENGE}downloads/<int:pk>/", views.download, name="download"),
    path("invitations/<slug:key>/", views.invitation, name="invitation"),
]
