"""Runs the examples in README.md and docs/. A fenced block's language says how:

console  `$ symbayes ..` lines, each followed by exactly what it prints
pycon    a Python session, as doctest reads one; a page's sessions share their names
bayes    a problem; each question ends in `# → ANSWER`
sh       commands that install or test the project; only a plain call of symbayes is run

With UPDATE_WORKED=1 in the environment, the output in console and pycon blocks is rewritten.
"""

import doctest
import io
import os
import re
import shlex
import shutil
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import pytest
from click.testing import CliRunner, Result

import symbayes
from symbayes import limits
from symbayes.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run(command: str) -> Result:
    program, *arguments = shlex.split(command.removeprefix("uv run "), comments=True)
    assert program == "symbayes"
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def output_of(command: str) -> str:
    if command.startswith("cat "):
        return Path(command.removeprefix("cat ")).read_text(encoding="utf-8")
    result = run(command)
    assert (result.exit_code == 2) == result.stderr.startswith("error: "), result.output
    return result.output


def console(block: str) -> str:
    commands = re.findall(r"^\$ (.*)$", block, re.MULTILINE)
    assert commands
    return "".join(f"$ {command}\n{output_of(command)}" for command in commands)


def session(block: str, names: dict[str, Any]) -> str:
    shown = io.StringIO()
    for example in doctest.DocTestParser().get_examples(block):
        shown.write(">>> " + example.source.rstrip("\n").replace("\n", "\n... ") + "\n")
        with redirect_stdout(shown):
            exec(compile(example.source, "<example>", "single"), names)
    return shown.getvalue()


def in_short(answer: dict[str, Any]) -> str:
    if answer["status"] == "bounds":
        return f"{answer['low']} to {answer['high']}"
    return answer.get("value") or " or ".join(answer.get("values", ())) or str(answer["status"])


def check_problem(block: str) -> None:
    answers = symbayes.solve(block).to_dict()["answers"]
    assert list(map(in_short, answers)) == re.findall(r"# → (.*)", block), block


@each_page
def test_the_examples_do_what_they_show(
    page: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    shutil.copytree(ROOT / "worked", tmp_path / "worked")
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {}

    def rerun(match: re.Match[str]) -> str:
        language, block = match.groups()
        if language == "console":
            block = console(block)
        elif language == "pycon":
            block = session(block, names)
        elif language == "bayes":
            check_problem(block)
        else:
            assert language == "sh", f"no way to run a block marked {language!r}"
            for command in re.findall(r"^(?:uv run )?symbayes [^&\n]*$", block, re.MULTILINE):
                assert run(command).exit_code == 0, command
        return f"```{language}\n{block}```"

    current = BLOCK.sub(rerun, page.read_text(encoding="utf-8"))
    if os.environ.get("UPDATE_WORKED") == "1":
        page.write_text(current, encoding="utf-8", newline="\n")
    assert page.read_text(encoding="utf-8") == current, "UPDATE_WORKED=1 refreshes the output"


@each_page
def test_the_links_lead_somewhere(page: Path) -> None:
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", prose):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page() -> None:
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_limits_are_as_documented() -> None:
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([A-Z_]+)` \| ([\d,]+) \|", page, re.MULTILINE)
    derived = {"NUMBER_BITS"}
    names = {name for name in vars(limits) if name.isupper()} - derived
    assert dict(rows) == {name: f"{getattr(limits, name):,}" for name in names}
