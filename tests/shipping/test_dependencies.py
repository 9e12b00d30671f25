"""The version ranges, and which package may import what."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grading.edition.command import release
from tests.shipping.coursework import ROOT

CONDA_NAMES = {"matplotlib-base": "matplotlib"}


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition")
    release(ROOT, folder)
    return folder


def project(tree):
    return tomllib.loads((tree / "pyproject.toml").read_text())["project"]


def conda_requirements(tree):
    entries = yaml.safe_load((tree / "environment.yml").read_text())["dependencies"]
    lines = [line for e in entries for line in (e["pip"] if isinstance(e, dict) else [e])]
    assert lines[:2] == ["python=3.12", "pip"]
    return {re.sub(r"^[\w-]+", lambda m: CONDA_NAMES.get(m[0], m[0]), line) for line in lines[2:]}


def imports(package):
    """The top-level name of everything that a package imports, even inside a function."""
    names = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module.partition(".")[0])
    return names - sys.stdlib_module_names - {package}


def test_the_conda_environment_and_the_package_ask_for_the_same(edition):
    tools = set(project(ROOT)["optional-dependencies"]["dev"])
    assert conda_requirements(ROOT) - tools == set(project(ROOT)["dependencies"])
    assert conda_requirements(edition) == set(project(edition)["dependencies"])


def test_each_range_is_closed_and_holds_the_version_under_test():
    for requirement in map(Requirement, project(ROOT)["dependencies"]):
        assert {limit.operator for limit in requirement.specifier} == {">=", "<"}, requirement
        if not requirement.marker or requirement.marker.evaluate():
            assert requirement.specifier.contains(metadata.version(requirement.name), True)


def test_the_scaffold_imports_only_what_the_student_edition_installs(edition):
    """So it imports neither `grading` nor nbgrader."""
    declared = {Requirement(line).name for line in project(edition)["dependencies"]}
    providers = metadata.packages_distributions()
    for name in imports("bandit_utils"):
        assert declared & set(map(canonicalize_name, providers.get(name, []))), name


def test_grading_imports_no_tests_and_no_development_tools():
    extras = project(ROOT)["optional-dependencies"].values()
    tools = {Requirement(line).name for extra in extras for line in extra}
    assert "bandit_utils" in imports("grading")
    assert not imports("grading") & {"tests", "benchmarks", "solutions", *tools}


def test_bandits_solvers_and_the_simulator_load_no_slow_library():
    script = (
        "import importlib, pkgutil, sys\n"
        "from bandit_utils import bandits, simulation, solvers\n"
        "for module in pkgutil.walk_packages(solvers.__path__, 'bandit_utils.solvers.'):\n"
        "    importlib.import_module(module.name)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "bandit_utils.solvers.optimism" in loaded
    assert not {"matplotlib", "ipywidgets", "scipy.stats", "IPython", "grading"} & set(loaded)
