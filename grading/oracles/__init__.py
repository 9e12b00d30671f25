"""Turns a lesson's right and wrong rules into the plain data that the checks judge by.

A lesson's secret `oracles.py` holds `ORACLES`, which maps each exercise's id to a function from
a random generator to an `Oracle`. It builds the layers with what this package provides. An
exercise that is not in `ORACLES` gets its oracle from its solution. So does one whose entry is a
`Derived`, or a function without arguments that returns one.
"""

from grading.oracles.decisions import Setting, record_decisions
from grading.oracles.derived import Derived
from grading.oracles.histories import Histories, any_best, even_among_best, random_histories
from grading.oracles.regret import new_trial, record_band, record_theorem
from grading.oracles.source import oracle_makers, solution
from grading.oracles.values import record_values

__all__ = [
    "Derived",
    "Histories",
    "Setting",
    "any_best",
    "even_among_best",
    "new_trial",
    "oracle_makers",
    "random_histories",
    "record_band",
    "record_decisions",
    "record_theorem",
    "record_values",
    "solution",
]
