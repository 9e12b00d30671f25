import numpy as np
import pytest
from matplotlib import pyplot
from scipy.stats import binomtest

from bandit_utils.errors import BadArgument
from bandit_utils.intervals import wilson_interval
from bandit_utils.plots.concentration import funnel


@pytest.mark.parametrize("successes", [0, 7, 40])
def test_the_wilson_interval_is_scipys(successes):
    expected = binomtest(successes, 40).proportion_ci(method="wilson")
    assert wilson_interval(np.array(successes / 40), 40) == pytest.approx(expected, abs=1e-4)


def test_the_funnel_marks_each_runs_first_miss():
    pyplot.switch_backend("agg")
    funnel([[1, 1, 1], [1, 0, 1], [0, 0, 1]], 0.5, [0.6, 0.4, 0.3])
    (dots,) = (line for line in pyplot.gca().lines if line.get_label() == "First miss")
    pyplot.close("all")
    assert dots.get_xydata().tolist() == [[2, 1], [2, 0]]


def test_the_funnel_needs_a_width_for_each_pull():
    with pytest.raises(BadArgument, match="n_pulls"):
        funnel(np.zeros((2, 3)), 0.5, 0.1)
