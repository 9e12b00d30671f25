"""Each project's report and rubric are true to its sample solution, and its simulator works."""

import re
import runpy

import numpy as np
import pytest
from matplotlib import pyplot

from bandit_utils import Unfinished
from bandit_utils.errors import AnswerError, BadArgument
from bandit_utils.notebook.cells import read_cells
from bandit_utils.plots import projects as figures
from bandit_utils.projects import changing_arms, digits, game_tree, preferences, tuning
from bandit_utils.projects.regrets import Regrets
from bandit_utils.solvers.baselines import RandomSolver
from grading.marking.scheme import read_scheme
from tests.corpus.answers import PROJECTS
from tests.lessons.running import lesson_named
from tests.lessons.samples import sample, source

OURS = [project for project in PROJECTS if (project.folder / "record.py").is_file()]
each_project = pytest.mark.parametrize("project", OURS, ids=lambda project: project.name)


def is_near(measured, mean, margin):
    """On another processor, a rounding error may send a few runs another way."""
    return abs(measured.mean - mean) < margin / 2 and 0.7 < measured.margin / margin < 1.4


@pytest.mark.audit
@each_project
def test_each_number_and_ranking_in_the_reports_table(project):
    ran, report = sample(project, "methods", "experiments"), source(project, "report")
    checked = 0
    for line in re.findall(r"^\| (.*±.*)\|$", report, re.M):
        label, *entries = (entry.strip() for entry in line.split("|"))
        for results, entry in zip((ran["first"], ran["second"]), entries, strict=True):
            if entry:
                mean, margin = map(float, entry.split(" ± "))
                one, *other = (results[name] for name in label.split(" − "))
                measured = one - other[0] if other else one
                assert is_near(measured, mean, margin), f"{label} is {measured}"
                if other:
                    assert (abs(measured.mean) > measured.margin) == (abs(mean) > margin), label
                checked += 1
    assert checked == report.count("±") >= 6
    assert all(
        x in report for x in re.findall(r"[\d.]+ ± [\d.]*\d", source(project, "experiments"))
    )


@pytest.mark.audit
@each_project
def test_the_recorded_baseline_is_what_its_script_gives(project):
    fresh = runpy.run_path(str(project.folder / "record.py"))["result"]()
    recorded = sample(project)["baseline"]()
    assert fresh.values.shape == recorded.values.shape
    assert is_near(fresh, recorded.mean, recorded.margin)


@each_project
def test_the_mark_schemes_are_the_rubric_and_the_samples_are_labelled(project):
    [rubric] = (cell for cell in project.cells if cell.id.endswith("-rubric"))
    parts = rubric.source.split("\n**")[1:]
    for id, part in zip(project.question_ids, parts, strict=True):
        lines, points = re.findall(r"^- (.*)", part, re.M), project.points[id]
        scheme = read_scheme(source(project, id), points).points
        assert len(lines) == points and "model-written sample" in source(project, id)
        for line, (text, worth) in zip(lines, scheme, strict=True):
            assert " ".join(text.split()).startswith(line) and worth == 1


@each_project
def test_a_students_copy_has_three_stubs_that_say_what_to_do(project):
    cells = read_cells(project.course / "notebooks" / project.name / project.path.name)
    assert project.answered_in(cells) == 0
    for cell in (cell for cell in cells if cell.is_answer and cell.kind == "code"):
        assert len(cell.source.splitlines()) == 3
        with pytest.raises(Unfinished, match="in this cell, replace"):
            exec(cell.source, {"Unfinished": Unfinished})


def test_the_arms_change_together_at_their_rate():
    machines = changing_arms.SwitchingBandit(rate=0.1).start(4000, np.random.default_rng(0))
    before = machines.means
    _, gaps = machines.pull(before.argmax(axis=1))
    changed = machines.means != before
    assert not gaps.any() and (changed.all(axis=1) == changed.any(axis=1)).all()
    assert changed.mean() == pytest.approx(0.1, abs=0.02)


def test_a_games_value_has_the_players_in_turn():
    game = game_tree.random_game(3, np.random.default_rng(0))
    plain = [min(max(endings) for endings in replies) for replies in game.tolist()]
    assert game_tree.move_values(game).tolist() == plain


def test_simple_regret_is_zero_once_every_setting_was_tried():
    class InOrder(RandomSolver):
        def select(self):
            return np.full(self.n_runs, self.t)

    values = tuning.play(InOrder, horizon=225, n_runs=3).values
    assert values[0].all() and not values[-1].any() and (np.diff(values, axis=0) <= 0).all()


def test_a_run_sees_no_picture_twice():
    lesson_named("p5_beyond_linear")
    pile = digits.ShuffledDigits().start(2, np.random.default_rng(0))
    assert (np.arange(digits.N_PICTURES) == np.sort(pile.orders, axis=0).T).all()
    with pytest.raises(BadArgument, match="horizon"):
        digits.play(digits.RandomGuess, horizon=digits.N_PICTURES + 1)


@pytest.mark.parametrize(
    ("module", "base", "method", "returned", "message"),
    [
        (preferences, preferences.RandomPairs, "select", None, "two arrays"),
        (preferences, preferences.RandomPairs, "select", ([0, 0], [0, -1]), "does not exist"),
        (game_tree, game_tree.RandomSearch, "select", [0], "a list of 4"),
        (game_tree, game_tree.RandomSearch, "select", [0, 0, 0, -1], "from 0 to 2"),
        (game_tree, game_tree.RandomSearch, "recommend", 0.5, "recommend must"),
    ],
)
def test_a_malformed_choice_is_explained(module, base, method, returned, message):
    with pytest.raises(AnswerError, match=message):
        module.play(type("Mine", (base,), {method: lambda _: returned}), n_runs=2)


def test_the_legend_has_the_numbers_that_a_marker_needs():
    def result(*final):
        return Regrets(np.array([10]), np.array([final], float), "Step", "Regret")

    pyplot.switch_backend("agg")
    figures.compare({"Mine": result(3, 4, 5), "Short": result(1, 3), "Baseline": result(4, 6, 8)})
    texts = [text.get_text() for text in pyplot.gca().get_legend().texts]
    pyplot.close("all")
    mine = "Mine: 4.0 ± 1.1\nminus baseline: -2.0 ± 1.1"
    assert texts == [mine, "Short: 2.0 ± 2.0", "Baseline: 6.0 ± 2.3"]


def test_only_results_of_the_same_size_are_compared():
    lesson_named("p3_tuning")
    with pytest.raises(BadArgument, match="same steps"):
        tuning.baseline() - Regrets(np.array([30]), np.zeros((1, 100)), "Trial", "Regret")
    with pytest.raises(BadArgument, match="dictionary"):
        figures.compare(tuning.baseline())
