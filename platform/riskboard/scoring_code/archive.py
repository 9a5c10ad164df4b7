"""Packs the code that is running. It reads the installed packages alone, and never the site's data."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution, version
from importlib.resources import files
from pathlib import Path

import tomli_w

from scoring.reports.report import SCORING_VERSION

NAME = f"riskboard-scoring-{SCORING_VERSION}"
SOURCES = {
    "scoring": ("**/*.py",),
    "leaderboard": ("__init__.py", "figures/*.py", "documents/*.py"),
    "riskboard": (
        "__init__.py",
        *(f"cli/{name}.py" for name in ("offline", "console", "score", "score_options", "analysis", "uploads")),
        *("templates/documents/*.html", "static/site.css", "static/charts.js", "static/tables.js"),
    ),
}
LIBRARIES = (
    *("charset-normalizer", "defusedcsv", "jinja2", "llvmlite", "numba", "numpy", "pandas", "plotly", "pyarrow"),
    *("pydantic", "pypdf", "rich", "scipy", "threadpoolctl", "typer"),
)


@cache
def scoring_archive() -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in _members():
            archive.writestr(zipfile.ZipInfo(f"{NAME}/{name}"), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _members() -> Iterator[tuple[str, bytes]]:
    for package, patterns in SOURCES.items():
        root = Path(str(files(package)))
        for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
            yield f"{package}/{path.relative_to(root).as_posix()}", path.read_bytes()
    yield "riskboard/cli/__init__.py", b""
    here = Path(__file__).parent
    for path in (here / "README.md", *sorted(here.glob("example/*.csv"))):
        yield path.relative_to(here).as_posix(), path.read_bytes()
    yield "pyproject.toml", _project().encode()
    yield "site-versions.txt", "".join(f"{name}=={version(name)}\n" for name in LIBRARIES).encode()


def _project() -> str:
    installed = distribution("riskboard")
    needed = [each for each in installed.requires or () if re.split(r"[^-\w]", each)[0] in LIBRARIES]
    project = {
        "name": "riskboard",
        "version": f"{installed.version}+scoring{SCORING_VERSION}",
        "description": "Riskboard's scoring code, without the site.",
        "requires-python": installed.metadata["Requires-Python"],
        "dependencies": needed,
        "scripts": {"riskboard": "riskboard.cli.offline:app"},
        "entry-points": {
            "riskboard.kinds": {
                each.name: each.value for each in installed.entry_points.select(group="riskboard.kinds")
            }
        },
    }
    build = {"requires": ["hatchling"], "build-backend": "hatchling.build"}
    wheel = {"hatch": {"build": {"targets": {"wheel": {"packages": list(SOURCES)}}}}}
    return tomli_w.dumps({"build-system": build, "project": project, "tool": wheel})
