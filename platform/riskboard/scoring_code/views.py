from django.http import HttpRequest, HttpResponseBase

from riskboard.scoring_code.archive import NAME, scoring_archive
from riskboard.support.responses import attachment


def download(request: HttpRequest) -> HttpResponseBase:
    return attachment(f"{NAME}.zip", scoring_archive())
