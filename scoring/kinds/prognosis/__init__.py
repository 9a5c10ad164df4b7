"""Prognosis challenges: entries only order the patients, and are ranked by Harrell's C."""
