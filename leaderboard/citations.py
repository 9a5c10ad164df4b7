"""How to cite a release. Its address names its number, and so shows the same results for good."""

from typing import NamedTuple

from django.conf import settings

from leaderboard.models import Release

IN_TEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}  # BibTeX counts braces even when they are escaped
)


class Citation(NamedTuple):
    text: str
    bibtex: str


def citation_of(release: Release) -> Citation:
    round, year = release.round, release.at.year
    challenge, site = round.challenge, settings.SITE_NAME
    author, title = challenge.organised_by or "The organisers", f"{challenge}: results of the {round}, {release}"
    url = f"{settings.SITE_URL}{round.get_absolute_url()}?release={release.number}"
    words = {"author": author, "title": title, "howpublished": site}
    fields = [f"{name} = {{{{{value.translate(IN_TEX)}}}}}" for name, value in words.items()]
    lines = [f"@misc{{{round.file_stem}-{release.number}", *fields, f"year = {year}", f"url = {{{url}}}"]
    return Citation(f"{author.removesuffix('.')}. {title}. {site}; {year}. {url}", ",\n  ".join(lines) + "\n}")
