"""The two queues, and the task that works through each."""

SCORING = "scoring"
BACKGROUND = "background"  # analyses and mail, which must never delay a score
TASKS = {SCORING: "riskboard.score", BACKGROUND: "riskboard.background"}
