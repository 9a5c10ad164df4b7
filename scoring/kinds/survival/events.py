"""What each of a truth's events counts as, and when that must be stated rather than assumed."""

import shlex
from difflib import SequenceMatcher

from scoring.events import code_of, codes_of, means_no_event
from scoring.kinds.survival.settings import SurvivalSettings
from scoring.kinds.survival.truth import SurvivalTruth
from scoring.reading.wording import listed, printable, quoted
from scoring.schema import join_list

OUTCOME, COMPETING, CENSORING = "outcome", "competing", "censoring"


def stated_roles(settings: SurvivalSettings) -> dict[int, str]:
    by_role = {CENSORING: (0, *settings.censor_codes), COMPETING: settings.competing_codes, OUTCOME: settings.causes}
    return {code: role for role, labels in by_role.items() for code in codes_of(labels)}


def nobody_is_censored(settings: SurvivalSettings, truth: SurvivalTruth) -> bool:
    roles = stated_roles(settings)
    return len(truth.events) > 1 and all(roles.get(code) != CENSORING for code in truth.events)


def may_be_reversed(settings: SurvivalSettings, truth: SurvivalTruth) -> bool:
    """A column headed “censored” may have 1 for censoring, or for the event."""
    return "cens" in settings.event_column.casefold() and 0 in truth.events


def unnamed_words(settings: SurvivalSettings, truth: SurvivalTruth) -> list[str]:
    roles = stated_roles(settings)
    return [each.label for code, each in truth.events.items() if isinstance(each.label, str) and code not in roles]


def proposed_roles(truth: SurvivalTruth) -> dict[int, str]:
    """For words. The outcome is proposed only if there is one other."""
    words = [each.label for each in truth.events.values() if isinstance(each.label, str)]
    proposed = {code_of(word): CENSORING for word in words if means_no_event(word)}
    others = [code for code in truth.events if code not in proposed]
    return proposed | ({others[0]: OUTCOME} if proposed and len(others) == 1 else {})


def why_unclear(settings: SurvivalSettings, truth: SurvivalTruth) -> list[str]:
    """An event that is not named competes. That is not assumed where it is likely to be wrong."""
    is_stated, unnamed = "causes" in settings.model_fields_set, unnamed_words(settings, truth)
    roles = stated_roles(settings)
    if unnamed and not (CENSORING in map(roles.get, truth.events) and OUTCOME in map(roles.get, truth.events)):
        return [_say_which(truth)]
    if doubtful := [word for word in unnamed if _is_doubtful(word, truth)]:
        found = "; ".join(
            f"{quoted(word)}, first on line {truth.events[code_of(word)].first_line}" for word in doubtful
        )
        return [
            f"Some events would count as competing, but look like a slip or like censoring: {found}. Correct them, "
            "or name each with --censor-codes, --cause or --competing-codes (in TOML or Python: censor_codes, causes "
            "or competing_codes)."
        ]
    if may_be_reversed(settings, truth) and not is_stated:
        return [
            f"In the column {quoted(settings.event_column)}, 1 could mean censored or the event. Give --cause 0 "
            "--censor-codes 1 for the first, or --cause 1 for the second (in TOML or Python: causes, censor_codes)."
        ]
    if nobody_is_censored(settings, truth) and not (is_stated or settings.censor_codes):
        return [_without_zero(sorted(truth.events))]
    return []


def _is_doubtful(word: str, truth: SurvivalTruth) -> bool:
    others = [each.label for each in truth.events.values() if each.label != word]
    is_among_numbers = sum(isinstance(label, int) for label in others) > 1
    is_misspelt = any(
        abs(len(word) - len(other)) <= 1 and SequenceMatcher(None, word.casefold(), other.casefold()).ratio() >= 0.75
        for other in map(str, others)
    )
    return bool(is_among_numbers or is_misspelt or means_no_event(word) or word.casefold() in ("unknown", "missing"))


def _say_which(truth: SurvivalTruth) -> str:
    proposed = proposed_roles(truth)

    def example(role: str) -> str:
        labels = [each.label for code, each in truth.events.items() if proposed.get(code) == role]
        return shlex.quote(printable(join_list(labels))) if labels else "LABEL"

    return (
        f"The truth’s events are {listed([str(each.label) for each in truth.events.values()], most=12)}. Say which is "
        f"the outcome and which is censoring, such as --cause {example(OUTCOME)} --censor-codes {example(CENSORING)} "
        "(in TOML or Python: causes and censor_codes)."
    )


def _without_zero(found: list[int]) -> str:
    return (
        f"The truth’s event codes are {', '.join(map(str, found))}, and none is 0, so it is unclear who is censored. "
        "If 1 is censored and 2 the outcome, as R’s Surv allows, give --censor-codes 1 --cause 2 (in TOML or Python, "
        "censor_codes = [1] and causes = [2]). If nobody is censored, name the outcome: --cause 1, or causes = [1]."
    )
