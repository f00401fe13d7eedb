"""`symbayes grade`."""

import re
import sys
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbayes.cli import common
from symbayes.cli.sheets import template_of
from symbayes.errors import ProblemError
from symbayes.options import FORMATS

if TYPE_CHECKING:
    from symbayes.classroom.grading import Entry

_FILE = click.Path(dir_okay=False, path_type=Path)
_SHAPES = {"csv": (".csv",), "moodle": (), "canvas": ()}
_CASES = ("correct", "flawed", "close", "wrong", "blank")
_NUMBER = r"\d{1,6}(?:\.\d{1,6}|/[1-9]\d{0,5})?|\.\d{1,6}"


def _number(_context: click.Context, _option: click.Parameter, text: str) -> Fraction:
    if not re.fullmatch(_NUMBER, text):
        raise click.BadParameter("give a number such as 10 or 2.5")
    return Fraction(text)


def _marks(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> dict[str, Fraction]:
    pairs = (
        [
            re.fullmatch(rf"\s*({'|'.join(_CASES)})\s*=\s*({_NUMBER})\s*", part)
            for part in text.split(",")
        ]
        if text
        else []
    )
    if not all(pairs):
        raise click.BadParameter(
            f"give shares such as close=0.75,blank=0, for any of {', '.join(_CASES)}"
        )
    return {pair[1]: Fraction(pair[2]) for pair in pairs if pair}


@click.command()
@click.argument("problem")
@click.argument("answers", type=_FILE)
@click.option("-o", "--output", type=_FILE, help="Write the gradebook to this file.")
@click.option(
    "--format",
    "form",
    type=common.choice(list(_SHAPES)),
    help="The gradebook in full (csv), or as Moodle or Canvas imports it.",
)
@click.option(
    "--report", type=_FILE, help="Write the class report to this file too, such as report.html."
)
@click.option(
    "--student",
    metavar="COLUMN",
    help="The column that tells students apart, by heading or number.",
)
@click.option(
    "--answer", metavar="COLUMN", multiple=True, help="A column of answers. Repeat it for several."
)
@click.option(
    "--question",
    type=click.IntRange(1),
    multiple=True,
    help="The question that each column answers.",
)
@click.option("--variant", metavar="COLUMN", help="The column of variant ids.")
@click.option(
    "--assignments", type=_FILE, help="Who has which variant, as `sheet --roster` wrote it."
)
@click.option("--no-variants", is_flag=True, help="Everyone had the problem as it is written.")
@click.option(
    "--attempt", type=common.choice(["last", "first", "best"]), default="last", show_default=True
)
@click.option(
    "--out-of",
    default="1",
    callback=_number,
    metavar="MARKS",
    help="For each question.",
    show_default=True,
)
@click.option(
    "--marks",
    callback=_marks,
    metavar="CASE=SHARE,..",
    help="Default: correct=1,flawed=0.5,close=0.5,wrong=0. Also blank.",
)
@click.option(
    "--title", help="The assignment's name in Moodle or Canvas. Default: the problem's title."
)
def grade(
    problem: str, answers: Path, output: Path | None, report: Path | None, **options: Any
) -> None:
    """Mark a class's ANSWERS: a table, or an export from Moodle, Canvas or Google Forms."""
    from symbayes.classroom import assignments, gradebook, responses
    from symbayes.classroom.grading import MARKS, Grader
    from symbayes.classroom.report import Report

    shape = common.format_of(options["form"], output, _SHAPES)
    report_form = common.format_of(None, report, FORMATS)
    with common.errors_reported():
        if output and report and output.resolve() == report.resolve():
            raise ProblemError("data", "The gradebook and the report need different files.")
        common.spare([answers, options["assignments"]], output, report)
        template = template_of(problem, output, report)
        marks = {
            case: None if share is None else share * options["out_of"]
            for case, share in (MARKS | options["marks"]).items()
        }
        assigned = (
            assignments.by_key(assignments.read(options["assignments"]))
            if options["assignments"]
            else {}
        )
        grader = Grader(template, marks, assigned)
        columns = responses.Columns(
            options["student"], options["answer"], options["variant"], options["question"]
        )
        students = responses.attempts(answers, columns, template.questions)
        with common.progress_bar("Marking") as progress:
            entries = list(grader.entries(students, options["attempt"], progress))
        if template.choices and not grader.uses_variants and not options["no_variants"]:
            _refuse_if_varied(entries)
        title = options["title"] or template.title
        out_of = options["out_of"] * max(len(entry.answers) for entry in entries)
        book = gradebook.as_csv(gradebook.SHAPES[shape](entries, title or "Grade", out_of))
        contents: dict[Path | None, str | bytes] = {
            output: "\ufeff" * bool(output and shape == "csv") + book
        }  # Excel needs the mark
        if report:
            contents[report] = Report(
                title, entries, draws=report_form not in ("text", "markdown")
            ).render(report_form)
        common.emit_all(contents)
        stream = sys.stdout if output else sys.stderr
        click.echo(
            Report(title, entries, draws=False)
            .to_text(colour=stream.isatty())
            .encode(errors="replace"),
            nl=False,
            err=not output,
        )


def _refuse_if_varied(entries: Sequence["Entry"]) -> None:
    """Marking a class against numbers that they never had would be unjust to nearly all of it."""
    read = [
        answer for entry in entries for answer in entry.answers if answer.verdict != "unreadable"
    ]
    explained = sum(answer.verdict != "wrong" or bool(answer.mistake) for answer in read)
    if sum(answer.verdict == "correct" for answer in read) * 4 < len(read) or explained * 2 < len(
        read
    ):
        raise ProblemError(
            "data",
            "The problem has variants, the answers do not say who had which, and few fit the problem "
            "as it is written. Give --assignments FILE or --variant COLUMN; or --no-variants if "
            "everyone had the same numbers.",
        )
