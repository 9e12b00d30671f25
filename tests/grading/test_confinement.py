"""What a worker cannot do. Every file, listener and process aimed at here is the test's own."""

import errno
import os
import platform
import socket
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from bandit_utils.errors import AnswerError
from bandit_utils.notebook.kernel import Ended
from grading.course import secrets_in
from grading.errors import Refusal
from grading.worker import fork_client
from grading.worker.confinement import has_landlock
from grading.worker.self_test import require_confinement
from tests.grading.workers import answer

ATTEMPT = """
    import fcntl, os, resource, signal, socket, subprocess, sys, threading
    def f(code, target):
        try:
            exec(code)
        except (OSError, ValueError) as error:
            return type(error).__name__
        return "done"
"""


def attempt(code, target=None, confined=True):
    with answer(ATTEMPT, confined=confined) as f:
        return f(code, target)


@pytest.mark.parametrize(
    "code",
    [
        "open(target).read()",
        "os.listdir(os.path.dirname(target))",
        "open(target, 'a').write('x')",
        "open(target + '.new', 'w')",
        "os.open(target, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(target, 0)",
        "os.chmod(target, 0o777)",
        "os.utime(target, (0, 0))",
        "os.unlink(target)",
        "os.rename(target, 'mine')",
        "os.link(target, 'mine')",
        "os.symlink(target, 'mine')",
    ],
)
def test_files_outside_the_scratch_folder_are_out_of_reach(code, tmp_path):
    secret = tmp_path / "solution.txt"
    secret.write_text("42")
    before = secret.stat()
    assert attempt(code, str(secret)) == "PermissionError"
    assert (secret.stat(), list(tmp_path.iterdir())) == (before, [secret])
    assert attempt(code, str(secret), confined=False) == "done"


def test_the_checkout_is_unreadable_although_the_package_is_in_it():
    require_confinement(*secrets_in(Path(__file__).parents[2]))
    assert attempt("open(target).read()", __file__) == "PermissionError"
    assert attempt("import bandit_utils; open(bandit_utils.__file__).read()") == "done"


def test_nothing_can_be_left_for_a_later_worker_in_a_public_folder():
    note = Path(tempfile.gettempdir(), f"bandit-test-{os.getpid()}")
    with suppress(Ended):
        attempt("os.mkdir(target); open(target + '/note', 'w').write('x')", str(note))
    assert not note.exists()


def test_the_judges_memory_and_environment_are_unreadable():
    assert attempt("open(target).read()", f"/proc/{os.getpid()}/environ") == "PermissionError"
    with answer("import os\ndef f(): return list(os.environ)") as f:
        assert "PYTEST_CURRENT_TEST" not in f()


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_there_is_no_network(kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind(f"\0bandit-test-{os.getpid()}" if kind == "unix" else ("127.0.0.1", 0))
        if kind != "udp":
            listener.listen()
        code = f"socket.socket({int(family)}, {int(style)}).connect(target)"
        assert attempt(code, listener.getsockname()) == "PermissionError"
        assert attempt(code, listener.getsockname(), confined=False) == "done"


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(target, signal.SIGKILL)",
        "resource.prlimit(target, resource.RLIMIT_NOFILE, (1, 1))",
        "os.setpriority(os.PRIO_PROCESS, target, 19)",
        "fcntl.fcntl(1, fcntl.F_SETOWN, target)",
        "os.fork() or os._exit(0)",
        "os.execv(sys.executable, ['python', '-c', ''])",
        "resource.setrlimit(resource.RLIMIT_CPU, (1, 1))",
    ],
)
def test_processes_and_limits_are_out_of_reach(code):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        assert attempt(code, bystander.pid) in ("PermissionError", "ValueError")
        assert bystander.poll() is None


def test_an_honest_answer_has_libraries_threads_and_a_fresh_scratch_folder():
    source = """
        import os, tempfile
        from concurrent.futures import ThreadPoolExecutor
        from scipy import cluster, stats
        def f():
            found = os.listdir()
            with open("notes.txt", "w") as notes, tempfile.TemporaryFile():
                notes.write("x")
            with ThreadPoolExecutor(2) as pool:
                return found, pool.submit(stats.beta.mean, 1, 3).result(), os.getcwd()
    """
    for _ in range(2):
        with answer(source) as f:
            found, mean, scratch = f()
        assert (found, mean) == ([], 0.25)
        assert not os.path.exists(scratch)


@pytest.mark.audit
def test_an_answer_may_draw_a_figure():
    source = "import matplotlib.pyplot as plt\ndef f(): return len(plt.plot([1, 2]))"
    with answer(source) as f:
        assert f() == 1


@pytest.mark.parametrize(
    "body",
    [
        "for i in range(30): open(str(i), 'wb').write(bytes(2**20))",
        "for i in range(300): os.mkdir(str(i))",
        "for i in range(70): threading.Thread(target=time.sleep, args=[9]).start()",
    ],
)
def test_disk_and_threads_are_capped(body):
    source = f"import os, threading, time\ndef f():\n  {body}\n  time.sleep(9)"
    with pytest.raises(Ended, match="too much"), answer(source) as f:
        f()


def test_memory_is_capped():
    with pytest.raises(AnswerError, match="memory"), answer("def f(): bytearray(2**31)") as f:
        f()


def test_a_worker_dies_with_its_judge():
    script = (
        "from tests.grading.workers import answer\n"
        "source = 'import os\\ndef f(tell):\\n tell(os.getpid())\\n while True: pass'\n"
        "with answer(source, cpu_budget=1000) as f: f(lambda *words: print(*words, flush=True))"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=root
    ) as judge:
        pid = judge.stdout.readline()
        worker = psutil.Process(int(pid))
        judge.kill()
    worker.wait(timeout=60)
    assert not worker.is_running()


def test_secrets_beneath_a_readable_folder_are_refused():
    with pytest.raises(Refusal, match="move"):
        require_confinement(Path(sysconfig.get_path("purelib"), "course", "solutions"))


def test_grading_refuses_where_it_cannot_confine(room, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyseccomp", None)
    room.hand_in("ada", room.solved())
    with pytest.raises(Refusal, match="WSL2.*container.*--unconfined"):
        room.grade()
    room.grade(confined=False)
    assert room.row()["auto_score"] == "7"


def test_a_kernel_with_an_odd_name_and_no_landlock_is_refused(monkeypatch):
    import ctypes

    import landlock

    def missing():
        ctypes.set_errno(errno.ENOSYS)
        landlock.plumbing.syscall_errcheck(-1, missing, ())

    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(platform, "release", lambda: "6.1.123+")
    monkeypatch.setattr(landlock, "landlock_abi_version", missing)
    with pytest.raises(Refusal, match="has no Landlock.*--unconfined"):
        require_confinement()


@pytest.mark.skipif(has_landlock(), reason="The audit runs this file without Landlock too.")
def test_grading_refuses_where_permissions_do_not_hide_a_secret(monkeypatch):
    monkeypatch.setattr(Path, "chmod", lambda *_: None)  # As on a folder shared with a container.
    with tempfile.TemporaryDirectory() as secrets:
        os.chmod(secrets, 0o755)
        with pytest.raises(Refusal, match="can read"):
            require_confinement(Path(secrets))


@pytest.mark.skipif(not has_landlock(), reason="It is about Landlock.")
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("'bandit_utils' in str(path)", "cannot read .*bandit_utils.*/mnt/c"),
        ("'site-packages' in str(path) or 'lib' in str(path)", "(?s)cannot (read|import).*/mnt/c"),
        ("'bandit-worker' in str(path)", "cannot write to its temporary folder"),
        (None, "can read .*inbox"),
    ],
    ids=["the course", "the libraries", "the scratch folder", "nothing"],
)
def test_grading_refuses_where_landlock_does_not_do_as_told(room, monkeypatch, fault, words):
    """The fork server starts with a Landlock that accepts some rules and then ignores them."""
    patch = (
        "from landlock import Ruleset\nallow = Ruleset.allow\nRuleset.allow = lambda self, *paths, "
        f"rules: allow(self, *(path for path in paths if not ({fault})), rules=rules)"
        if fault
        else "from landlock import Ruleset\nRuleset.apply = lambda self: None"
    )
    (room.course / "sitecustomize.py").write_text(patch)
    monkeypatch.setenv("PYTHONPATH", str(room.course))
    monkeypatch.setattr(fork_client, "_SHARED", {})
    room.hand_in("ada", room.solved())
    with pytest.raises(Refusal, match=words):
        room.grade()
    assert not room.out.exists()
