"""The command as a whole process, beside one that only imports SymPy."""

import compileall
import re
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from timing import heading, in_turns, row, shown, verdict
from workloads import Evidence, fresh

GOAL = 1.5  # times as long
RUNS = 7
COMMAND = Path(sysconfig.get_path("scripts"), "symbayes")


def _python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True)


def _imported(*arguments):
    log = _python("-X", "importtime", COMMAND, *arguments).stderr
    return set(re.findall(r"\| +(\w+)[\w.]*$", log, re.MULTILINE))


def _compile():
    """Some installers leave bytecode to the first run, which may be told not to write it."""
    for package in ("symbayes", "sympy", "mpmath", "click"):
        for folder in find_spec(package).submodule_search_locations:
            compileall.compile_dir(folder, quiet=2, rx=re.compile(r"/tests/test_\w+\.py$"))


def beside_import(random, _files):
    _compile()
    works = {
        '`python -c "import sympy"`': lambda _: _python("-c", "import sympy"),
        "`symbayes solve`": lambda problem: _python(COMMAND, "solve", problem.text()),
        "`symbayes --help`": lambda _: _python(COMMAND, "--help"),
    }
    bare, solve, usage = works

    def check(name, problem, done):
        assert name != solve or str(problem.truth()) in done.stdout, done.stdout

    times = in_turns(works, fresh(Evidence, random, 1, RUNS, 1), check)
    goals = {
        bare: "",
        solve: f"{GOAL}: {verdict(times[solve] <= GOAL * times[bare])}",
        usage: f"no SymPy: {verdict('sympy' not in _imported('--help'))}",
    }
    heading("whole process", "time", "to the import", "goal")
    for name, elapsed in times.items():
        row(name, shown(elapsed), f"{elapsed / times[bare]:.2f}", goals[name])
