from scoring.reports.metrics import DISCRIMINATION, Best, Metric

TAUC = Metric(
    "tauc",
    "tAUC",
    DISCRIMINATION,
    "The time-dependent AUC: the chance that someone who has the outcome in the period predicted was given a "
    "higher risk than someone who does not. 0.5 is a coin toss and 1 is perfect.",
    Best.HIGHEST,
)
UNO_C = Metric(
    "uno_c",
    "Uno’s C",
    DISCRIMINATION,
    "The chance that, of two people, the one who has the outcome first was given the higher risk. It looks as far "
    "as the horizon, and allows for censoring.",
    Best.HIGHEST,
)
HARRELL_C = Metric(
    "harrell_c",
    "Harrell’s C",
    DISCRIMINATION,
    "The C-index: of all pairs in which it is known who had the outcome first, the share in which that person was "
    "given the higher risk. It uses all follow-up. 0.5 is a coin toss and 1 is perfect.",
    Best.HIGHEST,
    since=2,
)
