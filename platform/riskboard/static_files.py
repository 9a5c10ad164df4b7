"""Where `collectstatic` puts the site's scripts and styles."""

from pathlib import Path
from typing import Any

from whitenoise.storage import CompressedManifestStaticFilesStorage

from leaderboard.figures.plotly_js import plotly_js

PLOTLY = "plotly/plotly.min.js"


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def post_process(self, paths: dict[str, Any], **options: Any) -> Any:
        Path(self.path(PLOTLY)).write_text(plotly_js(), encoding="utf-8")
        return super().post_process(paths | {PLOTLY: (self, PLOTLY)}, **options)

    def create_compressor(self, **options: Any) -> Any:
        return super().create_compressor(**options, use_brotli=False)  # it takes 15 s on plotly.js
