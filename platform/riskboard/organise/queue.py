"""How scoring is going, for the organisers."""

from riskboard.challenges.models import Challenge
from riskboard.jobs import leases
from riskboard.jobs.models import UNFINISHED, Job
from riskboard.jobs.queues import SCORING
from riskboard.submissions.models import Evaluation, Submission


def queue_of(challenge: Challenge) -> dict[str, object]:
    current = Evaluation.objects.filter(version__in=challenge.rounds.values("version"))
    failed = current.filter(state=Job.State.FAILED, submission__set_aside_for="")
    outdated = Submission.objects.filter(round__challenge=challenge).counted().outdated()
    return {
        "waiting": current.filter(state__in=UNFINISHED).count(),
        "failed": failed.select_related("submission__team", "submission__round", "version__round"),
        "outdated": outdated.select_related("team", "round").order_by("round", "pk"),
        "worker_is_alive": leases.is_alive(SCORING),
    }
