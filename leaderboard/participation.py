"""Who took part in a round, and who is not among its results."""

from collections import Counter

from riskboard.challenges.models import Round
from riskboard.submissions.status import CountingStatus, with_counting_status
from riskboard.teams.models import Participant
from scoring.analyses.records import Participation


def participation_in(round: Round) -> Participation:
    challenge = round.challenge
    people = Counter(challenge.participants.values_list("state", flat=True))
    teams = list(challenge.teams.order_by("name"))
    uploads = with_counting_status(list(round.submissions.select_related("team").order_by("received_at", "pk")))
    of_teams = [(each, status) for each, status in uploads if each.team]
    by_status = Counter(status for _, status in of_teams)
    ranked = {each.team_id for each, status in of_teams if status is CountingStatus.COUNTS}
    counts = [
        ("people", "People who asked to join", people.total()),
        ("people_approved", "… who were approved", people[Participant.State.APPROVED]),
        ("people_declined", "… who were declined, or lost their access", people[Participant.State.DECLINED]),
        ("people_waiting", "… who still wait", people[Participant.State.WAITING]),
        ("people_left", "… who have left", people[Participant.State.LEFT]),
        ("teams", "Teams", len(teams)),
        ("teams_in_any_round", "… with an upload in any round", sum(team.has_submitted for team in teams)),
        ("teams_in_round", "… with an upload in this round", len({each.team_id for each, _ in of_teams})),
        ("teams_ranked", "… that are ranked", len(ranked)),
        ("uploads", "Teams’ accepted uploads in this round (refused ones are not kept)", len(of_teams)),
        *((f"uploads_{each.name.lower()}", f"… marked “{each.label}”", by_status[each]) for each in CountingStatus),
        ("references", "Reference entries", sum(not each.team and status.counts for each, status in uploads)),
    ]
    left_out = [
        (str(each), f"An upload was set aside: {each.set_aside_for}") for each, _ in uploads if each.set_aside_for
    ]
    for team in (team for team in teams if team.pk not in ranked):
        own = {status for each, status in of_teams if each.team == team}
        if team.disqualified_for:
            left_out.append((team.name, f"Disqualified: {team.disqualified_for}"))
        elif not own:
            left_out.append((team.name, "It has no upload in this round."))
        elif CountingStatus.OUTDATED in own:
            left_out.append((team.name, "Its upload no longer fits the corrected round."))
        elif CountingStatus.SECONDARY in own:
            left_out.append((team.name, "It has uploads for secondary analyses alone."))
    return Participation(counts=counts, left_out=left_out)
