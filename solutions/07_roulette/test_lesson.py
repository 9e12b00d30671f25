"""Holds each number and ranking in the prose of lesson 7, and the recorded experiment."""

import runpy
from functools import cache, partial

import numpy as np
import pytest
from pytest import approx
from scipy.stats import beta, binom, norm

from bandit_utils.checks.visible import recorded_oracle
from bandit_utils.plots.roulette import STRATEGIES
from bandit_utils.roulette import FAIR, LEAVE, Policy, Wheel, all_on, replicate
from bandit_utils.roulette.recorded_results import SUMMARY, records
from bandit_utils.widgets.roulette import MYSTERY_WHEELS
from grading.oracles import solution
from grading.oracles.source import make_oracle
from tests.lessons import running

LESSON = running.lesson_beside(__file__)
cell = partial(running.solved, LESSON.name)
says = partial(running.says, LESSON.name)
answer = cache(partial(solution, LESSON.path))

# From an independent simulator under the same rules, with 200 to 4,000 replications each: dollars
# a game, their standard error, and the share that finds the cheat. The first two rows are exact.
INDEPENDENT = {
    ("always_zero", ""): (22.10, 0, 1),
    ("random", ""): (-0.8998, 0, 0),
    ("greedy", ""): (0.78, 0.13, 0.04),
    ("explore_first", "1000"): (15.41, 0.26, 0.78),
    ("explore_first", "5000"): (10.42, 0.05, 0.98),
    ("epsilon_greedy", "500"): (11.17, 0.20, 0.76),
    ("optimistic", "100"): (1.22, 0.16, 0.06),
    ("hoeffding", "0.05"): (2.52, 0.11, 0.12),
    ("thompson_each_round", ""): (6.71, 0.71, 0.34),
    ("payoff_thompson", ""): (21.75, 0.06, 1),
    ("range_aware_hoeffding", "0.05"): (21.98, 0.05, 1),
}


def row(policy, parameter=""):
    return next(r for r in records() if (r.policy, r.parameter) == (policy, str(parameter)))


def finders_earn(record):
    return np.median(record.runs[record.runs > 2])


def earns(name, p_zero, n_runs, **parameters):
    """An experiment of the widgets' length."""
    policy = partial(answer(name), **parameters)
    return replicate(policy, Wheel(p_zero), 600, n_runs, seed=1, progress=False)


def test_the_record_has_its_columns_and_rows():
    assert SUMMARY.read_text().startswith("policy,parameter,replications,mean,se,found_zero\n")
    wanted = {
        "explore_first": [1000, 2000, 5000],
        "epsilon_greedy": [100, 500, 1000, 2000],
        "hoeffding": [0.05, 0.01],
        "thompson": [""],
    }
    assert all(row(policy, value) for policy, values in wanted.items() for value in values)
    assert all(r.replications >= 200 and len(r.runs) == 200 for r in records())


@pytest.mark.parametrize("key", INDEPENDENT, ids=" ".join)
def test_the_record_agrees_with_an_independent_simulator(key):
    (mean, se, found), ours = INDEPENDENT[key], row(*key)
    assert ours.mean == approx(mean, abs=3 * np.hypot(se, ours.se))
    # Their share is rounded, and comes from at least 200 replications.
    error = np.sqrt(found * (1 - found) * (1 / 200 + 1 / ours.replications))
    assert ours.found_zero == approx(found, abs=3 * error + 0.005)


@pytest.mark.audit
def test_the_recorder_still_gives_a_recorded_row():
    means, found = runpy.run_path(str(LESSON.folder / "record.py"))["measure"]("hoeffding", 0.01)
    recorded = row("hoeffding", 0.01)
    assert (means.mean(), found) == approx((recorded.mean, recorded.found_zero), abs=1e-4)


def test_people_who_run_each_strategy_once_disagree():
    profits = np.array([row(*strategy).runs for strategy in STRATEGIES])
    ten = profits[:, :10]
    assert says("More than twenty") and np.ptp(ten[-1]) > 20
    assert says("for eight people") and np.sum((ten.argmax(axis=0) == 5) & (ten[-1] > 20)) == 8
    assert says("who rank it last") and np.sum((ten.argmin(axis=0) == 5) & (ten[-1] < 0)) == 2
    assert says("Three strategies earn nothing") and np.sum(ten.max(axis=1) <= 0) == 3
    assert says("wins for somebody") and len(set(profits.argmax(axis=0))) == 6


def test_playing_by_hand():
    rigged_for, against = MYSTERY_WHEELS
    assert rigged_for - FAIR == approx(FAIR - against, abs=1e-4)
    assert says("two or three wins") and (round(100 * against), round(100 * rigged_for)) == (2, 3)

    def misled(n):
        return (binom.cdf(n // 37, n, rigged_for) + binom.sf(n // 37, n, against)) / 2

    assert says("one time in five") and misled(500) == approx(0.2, abs=0.01)
    assert says("a few thousand bets") and misled(1000) > 0.1 and misled(4000) < 0.02


def test_the_exact_values():
    values = answer("action_values")
    assert says("0.221 a round") and values(0.033)[0] == approx(0.221)
    assert (values(0.033)[1:LEAVE] < 0).all()
    assert says("worth exactly 0") and values(FAIR)[0] == approx(0)
    assert says("6.6 dollars, thirty times")
    assert 37 * binom.std(1, 0.033) == approx(6.6, abs=0.05) == 30 * 0.221


def test_the_benchmarks():
    never, zero, random = cell("benchmarks").played.values()
    assert not never.profits.any()
    assert says("35.5% of games") and binom.cdf(2, 100, 0.033) == approx(0.355, abs=5e-4)
    assert np.mean(zero.profits < 0) == approx(0.355, abs=0.006)
    assert says("11 dollars, which is the median") and np.median(zero.profits) == 11
    assert says("standard deviation of 66") and zero.profits.std() == approx(66.1, abs=0.7)
    assert says("about 34 bets, and loses 90 cents")
    assert random.counts[:, :LEAVE].sum(axis=1).mean() / 200 == approx(34.4, abs=0.4)
    assert random.profits.mean() == approx(-0.9, abs=0.1)
    assert says("about 930") and approx(930, abs=1) == 34.4 * 1000 / 37
    assert says("standard error of 0.22") and approx(0.22, abs=0.005) == 6.61 / 930**0.5


@pytest.mark.parametrize("name", ["greedy-run.greedy", "optimistic-run.optimist"])
def test_greedy_and_the_optimistic_start_end_by_leaving(name):
    cell_id, variable = name.split(".")
    played = getattr(cell(cell_id), variable)
    assert says("a few runs in a hundred") and 0 < played.found_zero.mean() < 0.11
    assert np.mean(played.last_counts[:, LEAVE] == 100) > 0.85
    assert np.median(played.counts[:, 0]) <= 3
    assert (played.counts > 0).all(axis=1).mean() > 0.85 or variable == "greedy"


def test_the_recorded_strategies():
    explorer = row("explore_first", 1000)
    assert says("near 20 dollars and near nothing, and about one in four")
    assert finders_earn(explorer) == approx(20, abs=0.7)
    assert explorer.found_zero == approx(0.75, abs=0.05)
    assert says("only about 15 dollars")
    assert finders_earn(row("epsilon_greedy", 500)) == approx(15, abs=0.7)
    assert says("nearly one run in three stops betting")
    assert row("thompson").found_zero == approx(0.7, abs=0.03)


def test_more_exploring_finds_more_and_costs_more():
    rows = [row("epsilon_greedy", k) for k in (100, 500, 1000, 2000)]
    found = [r.found_zero for r in rows]
    assert says("from about 55% to over 90%") and found == sorted(found)
    assert found[0] == approx(0.55, abs=0.03) and found[-1] > 0.9
    assert says("about one run in eight misses") and 1 - found[2] == approx(1 / 8, abs=0.02)
    for family in rows, [row("explore_first", m) for m in (1000, 2000, 5000)]:
        assert (np.diff([finders_earn(r) for r in family]) < 0).all()
    longest = row("explore_first", 5000)
    assert (
        says("under half of the profit") and longest.mean < 22.1 / 2 and longest.found_zero > 0.97
    )


def test_one_run_hides_two_groups():
    hoeffding, each_round = row("hoeffding", 0.05), row("thompson_each_round")
    assert says(f"It is {hoeffding.mean:.2f} dollars")
    assert not ((hoeffding.runs > 1) & (hoeffding.runs < 19)).any()
    assert says("earns about 22 dollars") and finders_earn(hoeffding) == approx(22, abs=0.5)
    assert says("About one run in eight") and hoeffding.found_zero == approx(1 / 8, abs=0.01)
    assert says("about a quarter of its runs") and each_round.found_zero == approx(1 / 4, abs=0.03)
    assert says("less than half as often")
    assert each_round.found_zero / row("thompson").found_zero < 0.5


def test_the_tie_rule():
    once, each = row("hoeffding_ties_once", 0.05), row("hoeffding", 0.05)
    assert says("from 12% to") and each.found_zero == approx(0.12, abs=0.005)
    assert says("to about 45%") and once.found_zero == approx(0.45, abs=0.03)
    live = [int(word[:-1]) for word in cell("ties").printed.split() if word.endswith("%")]
    assert live == approx([12, 44], abs=8)


def test_how_long_the_first_trial_of_zero_lasts():
    first_game = replicate(answer("HoeffdingPolicy"), Wheel(0.033), n_games=1, n_runs=1000)
    assert says("tries 0 about three times") and round(first_game.counts[:, 0].mean()) == 3
    assert says("sees none nine times in ten") and binom.pmf(0, 3, 0.033) == approx(0.9, abs=0.01)


def test_the_best_length_of_exploring_depends_on_the_wheel():
    def profit(p_zero, games, n_runs):
        return earns("ExploreFirstPolicy", p_zero, n_runs, explore_games=games).mean_profits.mean()

    usual = {games: profit(0.033, games, 400) for games in (10, 30, 100, 200, 400)}
    assert says("between 30 and 200 do almost equally well")
    assert min(usual[30], usual[100], usual[200]) > max(usual[10], usual[400])
    assert max(usual.values()) < min(22.1 / 2, usual[100] + 1)
    assert says("30 games clearly beat 100") and profit(0.1, 30, 100) > profit(0.1, 100, 100) + 10
    assert Wheel(0.02).values.max() == 0


def test_why_the_methods_fail():
    assert says("-1 + 0.71 = -0.29") and np.sqrt(-np.log(0.05) / 6) == approx(0.71, abs=0.005)
    assert says("90% of the time") and approx(0.9, abs=0.005) == 0.967**3
    assert says("Beta(37, 100)") and says("below one in ten million")
    assert beta.sf(0.5, 1 + 36, 1 + 99) < 1e-7
    assert says("one time in eight") and binom.pmf(1, 100, 0.033) == approx(1 / 8, abs=0.01)
    assert says("one chance in four") and beta.sf(FAIR, 2, 100) == approx(0.25, abs=0.02)


def test_the_repaired_bonus_keeps_the_bet_on_zero_after_three_losses():
    counts = np.where(np.arange(38) == 0, 3, 10_000)[None]
    payoffs = np.where(np.arange(38) == 0, -3.0, -330.0)[None] * (np.arange(38) != LEAVE)
    assert says("a few early losses no longer remove that bet")
    for name, action in ("HoeffdingPolicy", LEAVE), ("RangeAwareHoeffding", 0):
        policy = answer(name)(1, np.random.default_rng(0))
        policy.update(counts, payoffs)
        assert policy.probabilities()[0, action] == 1


def test_the_repairs_earn_nearly_all_that_is_possible():
    repairs = row("range_aware_hoeffding", 0.05), row("payoff_thompson")
    assert says("in every recorded run, and earns over 21.50")
    assert all(r.mean > 21.5 and r.found_zero == 1 for r in repairs)
    others = [r.mean for r in records() if r.mean < 21.5]
    assert len(others) == len(records()) - 3
    assert says(f'one run each" earned about {max(others):.0f} of')


def test_a_fixed_p_can_still_lose_the_best_bet_for_good():
    policy = answer("RangeAwareHoeffding")(1, np.random.default_rng(0))
    # Every bet that the policy makes loses, which is unlikely but possible.
    while (action := policy.probabilities().argmax(axis=1)) != LEAVE and policy.t < 100:
        policy.update(100 * all_on(action), -100 * all_on(action))
    for _ in range(1000):
        assert policy.probabilities()[0, LEAVE] == 1
        policy.update(all_on([LEAVE]), np.zeros((1, 38)))
    usual, bolder = (earns("RangeAwareHoeffding", 0.033, 200, p=p) for p in (0.05, 0.9))
    assert says("far too rare to show") and usual.found_zero.all()
    assert says("several runs in a hundred")
    assert 0.02 < np.mean(bolder.last_counts[:, LEAVE] == 60) < 0.12


def test_too_much_optimism_costs_on_a_wheel_rigged_against_zero():
    usual, bolder = (earns("RangeAwareHoeffding", 0.02, 60, p=p) for p in (0.05, 0.6))
    assert says("loses about 10 dollars") and usual.mean_profits.mean() == approx(-10, abs=1)
    assert says("about 20,000 bets") and np.median(usual.counts[:, 0]) == approx(20_000, rel=0.2)
    assert bolder.mean_profits.mean() > usual.mean_profits.mean() + 3


def test_the_capstone_states_its_bands_and_its_reference_score():
    bands = recorded_oracle("capstone").layers
    assert all(says(f"| {band.limit:g} ({name}) |") for name, band in bands.items())
    score = bands["gold"].contest.score(answer("CapstonePolicy"))
    assert says("scores about 1.") and score.regret == approx(1, abs=0.2)
    assert score.regret + 5 * score.standard_error < bands["gold"].limit


def test_the_capstone_pays_on_both_sides_of_the_fair_wheel():
    yours = cell("capstone-run").yours
    against = yours.wheel.p_zero < FAIR
    assert yours.regret[against].mean() > 1 and yours.regret[~against].mean() > 0.1


def test_problem_1_how_many_runs():
    assert says("probability 0.384") and 1 - binom.pmf(1, 1, 0.7) * binom.pmf(0, 1, 0.12) == approx(
        0.384
    )

    def worst_error(n):
        return binom.std(n, np.linspace(0.01, 0.99, 99)).max() / n

    assert says("n \\ge 625") and worst_error(625) == approx(0.02) and worst_error(624) > 0.02
    assert says("\\approx 0.0075") and binom.pmf(0, 400, 0.0075) == approx(0.05, abs=0.001)
    assert says("one run in 130") and binom.pmf(0, 400, 1 / 130) == approx(0.05, abs=0.005)


def test_problem_2_how_long_to_explore():
    bets = sum((37 / 38) ** k for k in range(1, 101))
    assert says("\\approx 34.4") and bets == approx(34.4, abs=0.05)
    assert bets == approx(37 * (1 - (37 / 38) ** 100))
    assert says("0.93$ bets on 0") and bets / 37 == approx(0.93, abs=0.005)
    needed = (norm.isf(0.01) * 37 * binom.std(1, 0.033) / 0.221) ** 2
    assert says("4{,}900") and needed == approx(4900, rel=0.02)
    assert says("about 5,200 games") and needed / (bets / 37) == approx(5200, rel=0.01)
    assert binom.cdf(4900 // 37, 4900, 0.033) == approx(0.01, abs=0.003)
    assert says("between 1% and 2%") and 0.98 < row("explore_first", 5000).found_zero < 0.99


@pytest.mark.parametrize("n", [37_000, 370_000])
def test_problem_3_counting_dollars_is_overconfident(n):
    claimed = beta.var(1 + 36 * n / 37, 1 + 36 * n / 37)
    wins = np.random.default_rng(0).binomial(n, FAIR, 200_000)
    real = beta.mean(1 + 36 * wins, 1 + n - wins).var()
    assert says("\\frac{37}{288n}") and claimed == approx(37 / (288 * n), rel=0.001)
    assert says("\\frac{37^2}{576\\,n}") and real == approx(37**2 / (576 * n), rel=0.02)
    assert says("\\approx 4.3") and np.sqrt(real / claimed) == approx(4.3, abs=0.05)


class ThompsonOnZero(Policy):
    def probabilities(self):
        theta = self.rng.beta(1 + self.wins[:, 0], 1 + self.losses[:, 0])
        return all_on(np.where(theta > FAIR, 0, LEAVE))


@pytest.mark.audit
def test_the_comparisons_in_the_table_of_bands():
    score = recorded_oracle("capstone").layers["gold"].contest.score
    assert says("each score about 12.") and says("the chance of winning score about 8.")
    for name, regret in [
        ("AlwaysZero", 12),
        ("NeverPlay", 12),
        ("RangeAwareHoeffding", 8),
        ("PayoffThompson", 8),
    ]:
        assert score(answer(name)).regret == approx(regret, abs=0.8)
    assert says("without much tuning") and score(ThompsonOnZero).regret < 3


@pytest.mark.audit
@pytest.mark.parametrize(
    ("cell_id", "variable", "fewest", "most"),
    [
        ("explore-first-run", "explorer", 0.55, 0.95),
        ("epsilon-run", "decaying", 0.55, 0.95),
        ("hoeffding-run", "hoeffding", 0.02, 0.25),
        ("thompson-run", "thompson", 0.55, 0.95),
        ("repaired", "repaired", 0.95, 1),
    ],
)
def test_the_live_figures_show_the_groups_that_the_text_describes(cell_id, variable, fewest, most):
    assert fewest <= getattr(cell(cell_id), variable).found_zero.mean() <= most


@pytest.mark.audit
@pytest.mark.parametrize("exercise", ["roulette_thompson", "roulette_payoff_thompson"])
def test_no_known_mistake_of_a_sampler_can_pass_by_chance(exercise):
    """Somewhere the limits of each mistake lie wholly outside those of the right rule."""
    for seed in range(8):
        decisions = make_oracle(LESSON.folder, exercise, f"margin {seed}").layers["decisions"]
        apart = [
            ((s.mistakes[:, 0] > s.forms[0, 1]) | (s.mistakes[:, 1] < s.forms[0, 0])).any((1, 2))
            for s in decisions.situations
        ]
        assert np.any(apart, axis=0).all()
