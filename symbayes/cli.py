"""The command line."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import symbayes
from symbayes import files
from symbayes.errors import ProblemError

if TYPE_CHECKING:
    from symbayes import Solution

_F = TypeVar("_F", bound=Callable[..., Any])
_ENDINGS = {".txt": "text", ".tex": "latex", ".json": "json"}
_REFUTED, _AT_FAULT = 1, 2


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symbayes")
def main() -> None:
    """Derive, check and print worked solutions to probability problems."""


def _output_options(command: _F) -> _F:
    options = [
        click.option(
            "--format",
            "form",
            type=click.Choice(list(_ENDINGS.values()), case_sensitive=False),
            help="Default: by the output's ending, or text.",
        ),
        click.option(
            "-o",
            "--output",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Write to this file.",
        ),
        click.option(
            "--detail",
            type=click.Choice(["brief", "normal", "full"], case_sensitive=False),
            default="normal",
            help="brief leaves out the derivation of Bayes' rule; full puts in one value at a time.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@main.command()
@click.argument("problem")
@_output_options
def solve(problem: str, **options: Any) -> None:
    """Print the worked solution.

    PROBLEM is a file, - for standard input, or the text itself: "P(A) = 0.1; P(not A) = ?"
    """
    _run(lambda: symbayes.solve(_text(problem, options["output"])), **options)


@main.command()
@click.argument("claim", required=False)
@_output_options
def prove(claim: str | None, **options: Any) -> None:
    """Prove or refute CLAIM. With no claim, derive Bayes' rule.

    Givens may come first: "independent: A, B; P(A | B) = P(A)"
    """
    _run(
        lambda: symbayes.prove(None if claim is None else _text(claim, options["output"])),
        **options,
    )


def _text(argument: str, output: Path | None) -> str:
    if argument == "-":
        return files.decoded(sys.stdin.buffer.read(files.MOST_BYTES + 1), "The input")
    if set(argument) & set("=<>≤≥≠\n(") and not os.path.exists(argument):  # noqa: PTH110 (never raises)
        return argument
    path = Path(argument)
    if output and output.exists() and path.exists() and output.samefile(path):
        raise ProblemError("data", f"{output} is the problem itself. Choose another output file.")
    return files.read_text(path)


def _format(form: str | None, output: Path | None) -> str:
    if form or output is None:
        return form or "text"
    if output.suffix.lower() not in _ENDINGS:
        raise click.UsageError(
            f"End the output's name with one of {', '.join(_ENDINGS)}, or give --format."
        )
    return _ENDINGS[output.suffix.lower()]


def _run(
    work: Callable[[], "Solution"], form: str | None, output: Path | None, detail: Any
) -> None:
    form = _format(form, output)
    try:
        solution = work()
        if form == "json":
            content = _json(solution.to_dict(detail=detail))
        elif form == "latex":
            content = solution.to_latex(detail=detail)
        else:
            colour = output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            content = solution.to_text(detail=detail, colour=colour)
        _emit(content, output)
    except ProblemError as error:
        if form == "json":
            _emit(_json(error.to_dict()), None)
        click.echo(f"error: {error}", err=True)
        sys.exit(_AT_FAULT)
    if any(answer.status == "refuted" for answer in solution.answers):
        sys.exit(_REFUTED)


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def _emit(content: str, output: Path | None) -> None:
    if output is None:
        click.echo(content.encode(), nl=False)  # as bytes, since a pipe may not be set to UTF-8
        return
    try:
        files.write_whole(output, content.encode())
    except OSError as error:
        raise ProblemError("data", f"Cannot write {output}: {error.strerror}.") from None
