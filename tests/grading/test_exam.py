"""`bandit-grade exam`, as a lecturer uses it."""

import re
import shutil
import subprocess

import pytest

from grading.cli import main
from tests.lessons.running import lesson_named
from tests.shipping.coursework import ROOT, files_in

LESSON = lesson_named("02_epsilon_greedy").name
[EXAMPLE] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/exams.md").read_text("utf-8"), re.S)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    (course / "solutions" / LESSON).mkdir(parents=True)
    shutil.copy(ROOT / "solutions" / LESSON / f"{LESSON}.ipynb", course / "solutions" / LESSON)
    (course / "course.toml").write_text('title = "Odds & <b>ends</b>"')
    return course


@pytest.fixture
def questions(checkout):
    path = checkout / "solutions" / LESSON / "questions.py"
    path.write_text(EXAMPLE, "utf-8")
    return path


@pytest.fixture
def exam(checkout, questions):
    def run(folder, count=2, *options):
        arguments = [folder, "--course", checkout, "--lesson", 2, "--variants", count, *options]
        return main(["exam", *map(str, arguments)])

    return run


def pages(folder):
    return {name: data for name, data in files_in(folder).items() if name.endswith(".html")}


def test_the_question_in_the_docs_has_15_lines_and_gives_different_papers(exam, tmp_path, capsys):
    assert len(EXAMPLE.splitlines()) <= 15
    assert exam(tmp_path, 8) == 0
    assert f"2  {LESSON}/cost_of_exploring" in capsys.readouterr().out
    codes = set()
    for number in range(1, 9):
        paper, key = (tmp_path / f"{kind}-00{number}.html" for kind in ("exam", "key"))
        paper, key = paper.read_text("utf-8"), key.read_text("utf-8")
        assert "Half of the random" in key and "Half of the random" not in paper
        assert "Odds &amp; &lt;b&gt;ends" in paper
        [code] = set(re.findall(rf"Paper {number} \(code (\w+)\)", paper + key))
        codes.add(code)
    assert len(codes) == 8 and len(pages(tmp_path)) == 16


def test_the_seed_decides_the_papers_and_stays_secret(exam, tmp_path):
    first, copy, other = (tmp_path / name for name in ("first", "copy", "other"))
    assert exam(first, 12) == exam(other, 12) == 0
    copy.mkdir()
    (copy / ".gitignore").write_text("*.pdf")
    shutil.copy(first / "secret-seed", copy)
    assert exam(copy, 3) == exam(copy, 12) == exam(copy, 1) == 0
    assert pages(copy) == pages(first) != pages(other)
    seed = first / "secret-seed"
    assert seed.stat().st_mode & 0o077 == 0
    assert not any(seed.read_bytes() in page for page in pages(first).values())
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    status = subprocess.check_output(
        ["git", "-C", tmp_path, "ls-files", "-o", "--exclude-standard"]
    )
    assert all(name.endswith(b"/.gitignore") for name in status.split())
    assert (copy / ".gitignore").read_text().split() == ["*.pdf", "secret-seed", "exam-*", "key-*"]


def test_a_paper_is_never_replaced(exam, questions, tmp_path, capsys):
    assert exam(tmp_path) == 0
    (tmp_path / "exam-001.html").unlink()
    before = files_in(tmp_path)
    questions.write_text(EXAMPLE.replace("of a step", "of one step"), "utf-8")
    assert exam(tmp_path, 3) == 2 and "printed already" in capsys.readouterr().err
    assert files_in(tmp_path) == before
    (tmp_path / "secret-seed").unlink()
    assert exam(tmp_path) == 2 and "Restore that file" in capsys.readouterr().err
    assert not (tmp_path / "secret-seed").exists()


def test_a_question_with_few_variants_is_named_or_refused(exam, questions, tmp_path, capsys):
    few = (
        '@question("Few")\ndef few(draw, _):\n    yield Part("Guess.", f"**{draw.number(1, 5)}**")'
    )
    questions.write_text(f"{EXAMPLE}\n{few}", "utf-8")
    assert exam(tmp_path / "a", 3) == 0 and "Few (only 2 variants" in capsys.readouterr().out
    assert exam(tmp_path / "b", 3, "--question", "few") == 2
    assert "only 2 variants" in capsys.readouterr().err and not pages(tmp_path / "b")


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("{gap} / 2", "{gap}", "line 13, question cost_of_exploring: ValueError: the working"),
        ("{gap} / 2", "{gap} * 5 % 99 / 10", "question cost_of_exploring: ValueError: a working"),
        ("exploration_slope", "slope", "line 12, question cost_of_exploring: LookupError"),
        ("gap > 0.1", "gap > 1", "question cost_of_exploring: ValueError: none of"),
        ("yield Part", "Part", "question cost_of_exploring: ValueError: it must yield"),
        ("yield table", "yield dict", "question cost_of_exploring: TypeError: it yields"),
        ("\\varepsilon =", "\\frac{{ =", "question cost_of_exploring: ValueError: a formula"),
        (", working)", ", *[working] * draw.number(1, 9))", "the same number of marks"),
        ('("The cost of exploring")', "", "line 4: TypeError: a question needs a title"),
        ("solutions):", "solutions)", "SyntaxError"),
        ("@question", "# ", "has no exam questions"),
    ],
)
def test_a_faulty_question_is_named(exam, questions, tmp_path, capsys, old, new, words):
    questions.write_text(EXAMPLE.replace(old, new), "utf-8")
    (tmp_path / "secret-seed").write_text("a test")
    assert exam(tmp_path, 5) == 2 and not pages(tmp_path)
    message = capsys.readouterr().err
    assert str(questions) in message and words in message


def test_bad_input_is_refused_and_nothing_is_written(exam, checkout, questions, tmp_path, capsys):
    def refusal(folder, *options):
        assert exam(folder, 2, *options) == 2 and not folder.exists()
        return capsys.readouterr().err

    folder = tmp_path / "exam"
    assert "There is no lesson '99'" in refusal(folder, "--lesson", 99)
    assert "They have: cost_of_exploring" in refusal(folder, "--question", "cost")
    assert "not a checkout" in refusal(folder, "--course", tmp_path)
    assert "Students get" in refusal(checkout / "notebooks" / "exam")
    for count in 0, -1, 1000, "many":
        with pytest.raises(SystemExit):
            exam(folder, count)
        assert "from 1 to 999" in capsys.readouterr().err
    (tmp_path / ".edition.json").touch()
    assert "Students get" in refusal(tmp_path / "docs" / "exam")
    questions.unlink()
    assert f"{LESSON} has no exam questions" in refusal(folder)


def test_a_plot_is_the_same_each_time(tmp_path):
    arguments = ["exam", str(tmp_path), "--course", str(ROOT), "--lesson", "1", "--variants", "1"]
    for _ in range(2):
        assert main([*arguments, "--question", "read_one_run"]) == 0
    assert "data:image/svg+xml" in (tmp_path / "exam-001.html").read_text("utf-8")


@pytest.mark.audit
def test_every_question_opens_offline_and_fits_the_width_of_a_page(tmp_path, page):
    lessons = [path.parent.name for path in ROOT.glob("solutions/*/questions.py")]
    (tmp_path / "secret-seed").write_text("a test")
    options = ["--course", str(ROOT), "--variants", "1", "--lesson", *lessons]
    assert main(["exam", str(tmp_path), *options]) == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 657, "height": 1000})  # A4 without the margins.
    for kind in "exam", "key":
        page.goto((tmp_path / f"{kind}-001.html").as_uri())
        # A program, and what a screen reader gets of a formula, have stars and bars of their own.
        page.eval_on_selector_all("pre, .spoken", "all => all.forEach(x => x.remove())")
        assert not re.search(r"[$\\]|\*\*|\| ", page.inner_text("main"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 657
        widths = page.eval_on_selector_all("img", "all => all.map(x => x.naturalWidth)")
        assert widths and all(widths)
        assert bool(page.locator(".mark").count()) == (kind == "key")
    assert all(url.startswith(("file:", "data:")) for url in requests)
