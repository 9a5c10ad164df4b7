from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "riskboard.accounts"

    def ready(self) -> None:
        from allauth.account.signals import password_reset

        from riskboard.accounts.tokens import revoke_tokens

        password_reset.connect(revoke_tokens)
