"""The command line. Nothing here imports SymPy until a command runs."""

import click

from symbayes.cli import checking, grades, sheets, solving


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symbayes")
def main() -> None:
    """Derive, check and print worked solutions to probability problems."""


main.add_command(solving.solve)
main.add_command(solving.prove)
main.add_command(checking.check)
main.add_command(sheets.sheet)
main.add_command(grades.grade)
