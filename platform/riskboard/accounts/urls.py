from django.urls import include, path

from riskboard.accounts import views

urlpatterns = [
    path("accounts/profile/", views.profile, name="profile"),
    path("accounts/email/", views.address, name="account_email"),  # in the place of allauth's
    path("accounts/email/<str:key>/", views.confirm_address, name="confirm_address"),
    path("accounts/tokens/", views.tokens, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("accounts/", include("allauth.urls")),
    path("people/", views.people, name="people"),
    path("people/<int:pk>/", views.allow_creating, name="allow_creating"),
]
