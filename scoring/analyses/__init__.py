"""Secondary analyses: another choice of subjects, outcome or horizon, given to the primary analysis's code."""
