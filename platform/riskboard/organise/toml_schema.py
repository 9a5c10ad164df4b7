"""The keys of a challenge's TOML file, beside its tasks, which `scoring.analyses.plan` reads."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from scoring.schema import Schema


class Schedule(Schema):
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    results_due_at: datetime | None = None
    daily_limit: int | None = Field(None, ge=1, le=10_000)
    total_limit: int | None = Field(None, ge=1, le=10_000)
    truth_is_public: bool = False


class RoundTable(Schedule):
    title: str = Field("", max_length=60)
    task: str = ""
    scores: Literal["live", "sealed"] | None = None
    uploads_by: Literal["teams", "organisers"] | None = None
    follows: str = ""
    truth: str = ""
    columns: dict[str, str] = {}  # such as id_column, where this truth's headings are not the protocol's
    references: dict[str, str] = {}  # name, and prediction file


class PageTable(Schema):
    title: str
    body: str


class DownloadTable(Schema):
    title: str
    url: str = ""
    file: str = ""


class Details(Schema):
    title: str
    summary: str = ""
    organised_by: str = ""
    overview: str = ""
    terms: str = ""
    needs_approval: bool = True
    time_zone: str = "UTC"


class ChallengeFile(Details):
    slug: str
    organisers: list[str] = Field(min_length=1)
    published: bool = False
    rounds: dict[str, RoundTable] = {}
    pages: list[PageTable] = []
    downloads: list[DownloadTable] = []
