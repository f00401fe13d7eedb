"""`symbayes sheet`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from symbayes import limits
from symbayes.cli import common
from symbayes.cli.common import Output
from symbayes.errors import ProblemError
from symbayes.options import FORMATS

if TYPE_CHECKING:
    from symbayes.classroom.people import Person
    from symbayes.classroom.template import Template
    from symbayes.classroom.variants import Dealer, Paper
    from symbayes.printable import Options

_FORMATS = {**common.PAGES_AND_JSON, "moodle": (".xml",), "qti": (".zip",)}
_FILE = click.Path(dir_okay=False, path_type=Path)


def template_of(problem: str, *outputs: Path | None) -> "Template":
    from symbayes.classroom.template import Template

    text, folder = common.problem_text(problem, *outputs)
    name = "" if problem in (text, "-") else Path(problem).name
    try:
        return Template(text, folder, name)
    except ProblemError as error:
        raise error.within(name) from None


def _beside(output: Path | None, ending: str) -> Path | None:
    return (
        output.with_name(output.stem + ending)
        if output and (output.is_file() or not output.exists())
        else None
    )


@click.command()
@click.argument("problems", nargs=-1, required=True)
@click.option(
    "--variants",
    "count",
    type=click.IntRange(1, limits.VARIANTS),
    help="How many variants to make.",
)
@click.option("--roster", type=_FILE, help="A table of students: one variant for each.")
@click.option("--student", metavar="COLUMN", help="The roster's column that tells students apart.")
@click.option("--seed", default="0", help="The same seed always gives the same variants.")
@click.option(
    "--key",
    type=_FILE,
    help="Where the worked solutions go. Default: beside the sheet, as NAME-key.",
)
@click.option(
    "--assignments",
    type=_FILE,
    help="Who has which variant; read if it exists, and then written. Default: NAME-variants.csv.",
)
@click.option(
    "--allow",
    metavar="MISTAKE",
    multiple=True,
    help="Keep variants in which this mistake would score.",
)
@common.method_option
@common.page_options(_FORMATS)
def sheet(problems: Sequence[str], count: int | None, roster: Path | None, **options: Any) -> None:
    """Make a problem sheet and its key, or a Moodle or Canvas quiz."""
    from symbayes.classroom import assignments, people
    from symbayes.classroom.variants import Dealer
    from symbayes.homework.mistakes import CATALOGUE

    if count and roster:
        raise click.UsageError("Give --variants or --roster, but not both.")
    if unknown := set(options["allow"]) - CATALOGUE.keys():
        raise click.UsageError(
            f"'{min(unknown)}' is not a mistake. Choose from: {', '.join(CATALOGUE)}."
        )
    output = Output.of(options, _FORMATS)
    key = options["key"] or (
        _beside(output.path, f"-key{output.path.suffix}") if output.path else None
    )
    key = key if output.form in FORMATS else None
    record = (options["assignments"] or _beside(output.path, "-variants.csv")) if roster else None
    paths = [path for path in (output.path, key, record) if path]
    with common.errors_reported(output.form):
        if len({path.resolve() for path in paths}) < len(paths):
            raise ProblemError(
                "data", "The sheet, the key and the assignments need different files."
            )
        common.spare([roster], *paths)
        dealers = [
            Dealer(template_of(p, *paths), options["seed"], options["allow"], options["method"])
            for p in problems
        ]
        students = people.roster(roster, options["student"]) if roster else []
        earlier = assignments.read(record) if record and record.exists() else []
        papers = _papers(dealers, count, students, earlier)
        contents = dict(
            zip(
                (output.path, key),
                _contents(dealers, papers, output, options["method"], key),
                strict=False,
            )
        )
        if record:
            now = [
                replace(s, details=s.details | {"variant": p.identifier})
                for s, p in zip(students, papers, strict=True)
            ]
            staying = {person.keys[0] for person in now}
            contents[record] = assignments.written(
                [*now, *(person for person in earlier if person.keys[0] not in staying)]
            )
        common.emit_all(contents)
        for note in filter(None, (dealer.note() for dealer in dealers)):
            click.echo(f"note: {note}", err=True)
        if output.form in FORMATS and key is None:
            click.echo("note: For the key too, give -o FILE or --key FILE.", err=True)


def _papers(
    dealers: Sequence["Dealer"],
    count: int | None,
    students: Sequence["Person"],
    earlier: Sequence["Person"],
) -> list["Paper"]:
    from symbayes.classroom.variants import papers

    keys = [(student.keys[0], student.name) for student in students] or [
        (str(n), "") for n in range(1, (count or 1) + 1)
    ]
    made = []
    with common.progress_bar("Making variants") as progress:
        for paper in papers(
            dealers, keys, {person.keys[0]: person.details["variant"] for person in earlier}
        ):
            made.append(paper)
            if progress:
                progress(len(made), len(keys))
    return made


def _contents(
    dealers: Sequence["Dealer"],
    papers: Sequence["Paper"],
    output: Output,
    method: str | None,
    key: Path | None,
) -> Iterator[str | bytes]:
    """The main output, and then the key if there is to be one."""
    from symbayes.classroom import quiz, quiz_files
    from symbayes.classroom.sheets import Sheets
    from symbayes.printable import style_of

    if output.form in FORMATS:
        yield output.page(Sheets(papers, is_key=False))
        if key:
            form = next(
                (name for name, endings in FORMATS.items() if key.suffix.lower() in endings),
                output.form,
            )
            yield replace(output, path=key, form=form).page(Sheets(papers, is_key=True))
    elif output.form == "json":
        variants = [
            {"id": paper.identifier, "problem": text}
            | ({"student": paper.student} if paper.student else {})
            for paper in papers
            for text in paper.texts
        ]
        yield common.as_json({"variants": variants})
    else:
        pools = list(quiz.pools(dealers, style_of(cast("Options", output.style)), method))
        yield (
            quiz_files.moodle(pools)
            if output.form == "moodle"
            else quiz_files.qti(pools, pools[0].name)
        )
