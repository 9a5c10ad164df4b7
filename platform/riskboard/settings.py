"""One set of settings for every deployment. docs/operations.md lists the environment variables."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import django_stubs_ext
import environ
from pydantic import TypeAdapter

from riskboard.startup import DEFAULT_DATA_DIR

django_stubs_ext.monkeypatch()


def env(name: str, default: object = "") -> str:
    """As it stands: django-environ would take a value that starts with $ for the name of another variable."""
    return os.environ.get(f"RISKBOARD_{name}") or str(default)


DATA_DIR = Path(env("DATA_DIR", DEFAULT_DATA_DIR)).resolve()
SECRET_KEY = env("SECRET_KEY")
DEBUG = False

# The operator
SITE_NAME = env("SITE_NAME", "Riskboard")
SITE_CONTACT = env("CONTACT")  # an email address or a web address
PRIVACY_NOTICE = env("PRIVACY_NOTICE", DATA_DIR / "privacy.md")  # a Markdown file or a web address
ORGANISERS_NEED_TWO_FACTOR = TypeAdapter(bool).validate_python(env("REQUIRE_TWO_FACTOR", False))

# Address. With https, a proxy in front ends TLS.
SITE_URL: str = env("URL", "http://127.0.0.1:8000").rstrip("/")
_tls = SITE_URL.startswith("https:")
_host = urlsplit(SITE_URL).hostname or ""
ALLOWED_HOSTS = [f"[{_host}]" if ":" in _host else _host, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _tls
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _tls
SECURE_HSTS_SECONDS = 31_536_000 if _tls else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _tls else None
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
ALLAUTH_TRUSTED_PROXY_COUNT = int(env("PROXIES", int(_tls)))
SILENT_SECONDS = int(env("SILENT_SECONDS", 30))  # after which a connection is closed
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # Plotly writes styles
        "img-src": ["'self'", "data:", "blob:"],  # chart downloads, and the two-factor QR code
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

INSTALLED_APPS = [
    "riskboard",  # templates and static files; first, so that they replace allauth's
    "riskboard.accounts",
    "riskboard.challenges",
    "riskboard.teams",
    "riskboard.submissions",
    "leaderboard",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "drf_spectacular",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "riskboard.support.middleware.GZipUnlessStreaming",
    "csp.middleware.CSPMiddleware",
    "riskboard.support.middleware.RefusalMiddleware",  # before the two that read the body
    "riskboard.accounts.repeated_posts.RepeatedPostMiddleware",  # outside those that set cookies
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "riskboard.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["riskboard.support.tags", "django.templatetags.static"],
        },
    }
]
FORM_RENDERER = "riskboard.support.forms.Renderer"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en-gb"
USE_I18N = False

# Database. SQLite has no row locks; an immediate transaction locks the whole file instead.
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "riskboard.sqlite3",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    },
}
if env("DATABASE_URL"):
    _database = environ.Env.db_url_config(env("DATABASE_URL"))
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# Stored files have no public address: views check who asks, and then send them.
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "riskboard.support.storage.DurableStorage",
        "OPTIONS": {"location": DATA_DIR / "files"},
    },
    "staticfiles": {"BACKEND": "riskboard.static_files.StaticStorage"},
}
if _bucket := env("S3_BUCKET"):
    from botocore.config import Config

    _client = Config(
        connect_timeout=3,
        read_timeout=10,
        retries={"total_max_attempts": 2},  # so that an upload fails well before a release stops waiting for it
        request_checksum_calculation="when_required",  # some services refuse the others, and names hold a hash
        response_checksum_validation="when_required",
    )
    _options = {"bucket_name": _bucket, "endpoint_url": env("S3_ENDPOINT") or None, "client_config": _client}
    STORAGES["default"] = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _options}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_MAX_MEMORY_SIZE = 20_000_000
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [("plotly", str(files("plotly") / "package_data"))]

# Queue and caches. Rate limits are counted in the database, so that they hold while Redis is down.
# Leaderboards are cached in each process, under their round's revision.
_redis = env("REDIS_URL")
if _redis.startswith("rediss:"):  # Celery checks no certificate unless the address asks it to
    _url = urlsplit(_redis)
    _query = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(_url.query))
    _redis = _url._replace(query=urlencode(_query)).geturl()
CACHES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "riskboard_cache",
        "OPTIONS": {"MAX_ENTRIES": 5000},
    },
    "boards": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 150},
    },
    "health": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "LOCATION": "health", "TIMEOUT": 60},
}
CELERY_BROKER_URL = _redis or "filesystem://localhost"
if _redis:
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 10}
else:
    CELERY_BROKER_TRANSPORT = "riskboard.jobs.file_broker:Transport"
    _folders = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(DATA_DIR / "queue"))
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05, **_folders}

# Mail. Without a server it is written to the data folder, and addresses are not verified.
HAS_MAIL = bool(env("EMAIL_URL"))
EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
EMAIL_FILE_PATH = DATA_DIR / "mail"
if HAS_MAIL:
    vars().update(environ.Env.email_url_config(env("EMAIL_URL")))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env("EMAIL_FROM") or f"riskboard@{ALLOWED_HOSTS[0]}"

# Accounts
AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "riskboard.accounts.adapter.Adapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_SIGNUP_FORM_CLASS = "riskboard.accounts.signup.SignupForm"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if HAS_MAIL else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_CHANGE_EMAIL = True  # one address each; accounts/addresses.py changes it
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
ACCOUNT_REAUTHENTICATION_METHODS = {"password", "mfa"}
MFA_TOTP_ISSUER = SITE_NAME
MFA_TOTP_TOLERANCE = 1  # or a code that is typed in the last seconds of its half minute is refused
MFA_ALLOW_UNVERIFIED_EMAIL = not HAS_MAIL

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "riskboard.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "riskboard.support.errors.api_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": SITE_NAME,
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "riskboard.support.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "riskboard": {"level": env("LOG_LEVEL", "INFO")},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},  # it warns whenever a request waits
        "pypdf": {"level": "CRITICAL"},  # its warnings quote the file
    },
}
