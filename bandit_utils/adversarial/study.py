"""The parameter studies, as `make reference` recorded them from the reference solvers."""

from pathlib import Path

from bandit_utils.intervals import Curve, read_curves

STUDIES = Path(__file__).parents[1] / "data" / "parameter_studies.csv"
STUDY_HORIZONS = (100, 200, 500, 1000, 2000)


def recorded_study(study: str, horizon: int) -> dict[str, Curve]:
    """Each solver's score against its parameter, by label. Without a parameter, x is one NaN.

    The "gaussian" study scores the mean reward of 1,000 steps on the ten-armed testbed. The
    "bernoulli" study scores pseudo-regret on ten Bernoulli arms, at each of `STUDY_HORIZONS`.
    """
    return read_curves(STUDIES, f"{study}, horizon {horizon}")
