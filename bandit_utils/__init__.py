"""The scaffold of the course: bandits, solver stubs, the simulator and the visible checks.

Figures are in `bandit_utils.plots` and `bandit_utils.widgets`. Import those by name: they bring
in matplotlib, which nothing here needs.
"""

import sys

from bandit_utils.bandits import BernoulliBandit
from bandit_utils.checks import check
from bandit_utils.choice import random_argmax
from bandit_utils.divergence import bernoulli_kl
from bandit_utils.errors import Unfinished, each_finished
from bandit_utils.notebook.loading import load_answer
from bandit_utils.simulation import Result, simulate
from bandit_utils.solvers import Solver
from bandit_utils.solvers.one_run import from_one_run

__version__ = "0.3.0"
__all__ = [
    "BernoulliBandit",
    "Result",
    "Solver",
    "Unfinished",
    "bernoulli_kl",
    "check",
    "each_finished",
    "from_one_run",
    "load_answer",
    "random_argmax",
    "simulate",
]

if "ipykernel" in sys.modules:
    from bandit_utils.notebook.reference_display import install_hooks

    install_hooks()
