"""`load_answer` says what is wrong, and leaves no trace of the notebook's other cells."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from bandit_utils import load_answer
from bandit_utils.errors import AnswerError, BadArgument, Unfinished
from tests.notebook.ways import NAME, RIGHT, Way, using
from tests.shipping.coursework import files_in


def save(path, *sources):
    path.write_text(json.dumps({"cells": [{"source": s} for s in sources]}), "utf-8-sig")
    return path


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("def f():\n    raise Unfinished()", Unfinished, "in f, replace"),
        ("x = 1", Unfinished, "no cell"),
        ("def f(:", AnswerError, "syntax error"),
        ("class f(Missing): pass", AnswerError, "NameError"),
        ("f = " + "-" * 100_000 + "1", AnswerError, "error"),
    ],
    ids=["stub", "missing", "syntax", "crash", "deep"],
)
def test_it_says_what_is_wrong(tmp_path, source, error, words):
    with pytest.raises(error, match=words):
        load_answer(save(tmp_path / "lesson.ipynb", source), "f")


def test_it_names_a_missing_file(tmp_path):
    with pytest.raises(BadArgument, match="Cannot open"):
        load_answer(tmp_path / "nothing.ipynb", "f")


def test_a_helper_of_a_lesson_can_be_loaded_too(tmp_path):
    assert load_answer(Way([RIGHT, "def two(): return 2"]).save(tmp_path), "two")() == 2


def test_it_works_in_a_plain_script_and_reads_none_of_its_input(tmp_path):
    save(tmp_path / "a.ipynb", "print(input())", "from mine import f")
    (tmp_path / "mine.py").write_text("def f(): return 1")
    script = tmp_path / "script.py"
    script.write_text(
        "import bandit_utils\nprint(bandit_utils.load_answer('a.ipynb', 'f')(), input())"
    )
    command = [sys.executable, script]
    run = subprocess.run(command, cwd=tmp_path, input="typed", capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("1 typed\n", "")


def test_two_notebooks_keep_their_own_helpers(tmp_path):
    ways = [
        Way([using("0\n    from helpers import k")], files={"helpers.py": f"k = {k}"})
        for k in (2, 8)
    ]
    first, second = (load_answer(way.save(tmp_path / str(i)), NAME) for i, way in enumerate(ways))
    assert first(10, 0.1, 0, 1) == 2 * second(10, 0.1, 0, 1)
    assert "helpers" not in sys.modules


def test_scratch_cells_leave_the_students_files_screen_and_kernel_alone(tmp_path):
    notes = str(tmp_path / "a" / "notes.txt")
    scratch = [
        "print('SCRATCH'); display('SCRATCH'); import warnings; warnings.warn('SCRATCH')",
        "from IPython.display import HTML, display\ndisplay(HTML('SCRATCH'))\n'SCRATCH'",
        "import matplotlib.pyplot as plt\nplt.rcParams['lines.linewidth'] = 9\nplt.plot([1, 2])",
        "plt.show()\nplt.close('all')\nplt.figure()\ncoin_tails(lambda *_: 1.0)",
        "open('notes.txt', 'w').write('SCRATCH')\nnp.save('results', [1])",
        "open('../a/notes.txt', 'w').write('SCRATCH')",
        f"open({notes!r}, 'a').write('SCRATCH')",
        f"import os\nos.remove({notes!r})",
        f"import shutil\nshutil.rmtree({str(tmp_path / 'a')!r})",
        f"os.system('echo SCRATCH > ' + {notes!r})",
        f"!echo SCRATCH > {notes}",
        "%%writefile notes.txt\nSCRATCH",
        "input('SCRATCH')",
        "np.seterr(all='raise')\nos.chdir('..')\nmine = 'SCRATCH'",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        f"Pool().submit(np.savetxt, {notes!r}, [1]).result()",
        "import bandit_utils, logging\nbandit_utils.Solver.update = None\nlogging.basicConfig()",
        "os._exit(0)",
    ]
    Way([*scratch, RIGHT], files={"notes.txt": "Mine."}).save(tmp_path / "a")
    before = files_in(tmp_path)
    cells = [
        "import os, numpy as np, matplotlib.pyplot as plt\nfrom bandit_utils import load_answer\n"
        "mine = 1\nf = load_answer('03_hoeffding.ipynb', 'half_width')",
        "plt.plot([0, 1])\nload_answer('03_hoeffding.ipynb', 'half_width');",
        "print(mine, f(2, 2 / np.e, 0, 1), end=' ')\n"
        "print(plt.rcParams['lines.linewidth'], np.geterr()['divide'])\n"
        "import bandit_utils, logging\n"
        "assert bandit_utils.Solver.update and not logging.root.handlers\n"
        "print(os.path.basename(os.getcwd()))\nopen('new.txt', 'w').close()",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    NotebookClient(notebook).execute(cwd=tmp_path / "a")
    loading, drawing, printing = (cell.outputs for cell in notebook.cells)
    assert loading == []
    assert [sorted(output.data) for output in drawing] == [["image/png", "text/plain"]]
    assert "".join(output.text for output in printing) == "1 0.5 1.5 warn\na\n"
    os.remove(tmp_path / "a" / "new.txt")
    assert files_in(tmp_path) == before
