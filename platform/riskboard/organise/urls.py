from django.urls import URLPattern, URLResolver, include, path

from riskboard.challenges.urls import CHALLENGE
from riskboard.organise.views import (
    analyses,
    checklist,
    content,
    destruction,
    people,
    rounds,
    structure,
    submissions,
    truths,
)

of_a_round = [
    path("settings/", structure.edit_round, name="edit_round"),
    path("remove/", structure.remove_round, name="remove_round"),
    path("dates/", rounds.dates, name="dates"),
    path("close/", rounds.close, name="close"),
    path("release/", rounds.release, name="release"),
    path("export.zip", rounds.export, name="export"),
    path("truth/", truths.truth, name="truth"),
    path("truth/<int:pk>/", truths.confirm_truth, name="confirm_truth"),
    path("truth/remove/", truths.remove, name="remove_truth"),
    path("references/new/", submissions.add_reference, name="add_reference"),
    path("submissions/", submissions.all_submissions, name="all_submissions"),
    path("submissions/retry/", submissions.retry, name="retry"),
    path("submissions/<uuid:key>/set-aside/", submissions.set_aside, name="set_aside"),
    path("analyses/start/", analyses.start, name="start_analyses"),
    path("analyses/<int:pk>/", analyses.analysis, name="analysis"),
    path("analyses/report.html", analyses.report, name="analyses_report"),
    path("analyses/results.csv", analyses.tidy, name="analyses_csv"),
    path("analyses/curves.csv", analyses.curves, name="analyses_curves"),
]

of_a_challenge: list[URLPattern | URLResolver] = [
    path("", checklist.checklist, name="organise"),
    path("publish/", checklist.publish, name="publish"),
    path("delete/", checklist.delete, name="delete_draft"),
    path("destroy/", destruction.destroy, name="destroy"),
    path("log/", checklist.audit_log, name="audit_log"),
    path("protocol/", truths.edit_protocol, name="protocol"),
    path("challenge.toml", checklist.as_toml, name="challenge_toml"),
    path("rounds/new/", structure.add_round, name="add_round"),
    path("tasks/new/", structure.add_task, name="add_task"),
    path("tasks/rename/", structure.rename_task, name="rename_task"),
    path("tasks/remove/", structure.remove_task, name="remove_task"),
    path("content/", content.content, name="content"),
    path("details/", content.details, name="details"),
    path("pages/new/", content.edit_page, name="add_page"),
    path("pages/<int:pk>/", content.edit_page, name="edit_page"),
    path("downloads/new/", content.add_download, name="add_download"),
    path("images/new/", content.add_image, name="add_image"),
    path("announcements/new/", content.announce, name="announce"),
    *(
        path(f"{among}/<int:pk>/remove/", content.remove, {"among": among}, name=f"remove_{among}")
        for among in ("pages", "images", "downloads", "announcements")
    ),
    path("analyses/", analyses.analyses, name="analyses"),
    path("analyses/new/", analyses.declare, name="add_analysis"),
    path("analyses/<int:pk>/remove/", analyses.remove, name="remove_analyses"),
    path("participants/", people.participants, name="participants"),
    path("participants/<int:pk>/approve/", people.approve, name="approve"),
    path("participants/<int:pk>/decline/", people.decline, name="decline"),
    path("teams/<int:pk>/disqualify/", people.set_disqualified, {"disqualified": True}, name="disqualify"),
    path("teams/<int:pk>/reinstate/", people.set_disqualified, {"disqualified": False}, name="reinstate"),
    path("organisers/", people.organisers, name="organisers"),
    path("organisers/<int:pk>/remove/", people.remove_organiser, name="remove_organiser"),
    path("<round:name>/", include(of_a_round)),
]

urlpatterns = [
    path("new-challenge/", checklist.create, name="create"),
    path(f"{CHALLENGE}organise/", include(of_a_challenge)),
]
