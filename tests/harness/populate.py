"""Run as a program on a site's environment: makes a challenge with teams, and prints their tokens."""

import json
import sys
from pathlib import Path

from riskboard.startup import start_django

start_django()

from riskboard.accounts.tokens import issue_token  # noqa: E402
from riskboard.accounts.users import set_up_account  # noqa: E402
from riskboard.organise.toml_import import load_challenge  # noqa: E402
from riskboard.teams import membership  # noqa: E402

toml, teams, password = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
people = [
    set_up_account("organiser@example.org", password, name="Organiser", is_admin=True, may_create_challenges=True)
]
challenge = load_challenge(toml, lambda warning: None).challenge
for number in range(1, teams + 1):
    people.append(
        set_up_account(f"member{number}@example.org", password if number == 1 else None, name=f"Member {number}")
    )
    membership.join(challenge, people[-1])
    membership.create_team(challenge, people[-1], f"Team {number}")
print(json.dumps([issue_token(person, "harness") for person in people]))
