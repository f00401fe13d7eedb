"""The command line. Nothing here imports SymPy until a command runs."""

import os
import sys
from pathlib import Path

import click

from symbayes.cli import checking, grades, sheets, solving


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symbayes")
def main() -> None:
    """Derive, check and print worked solutions to probability problems."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as by >&-
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (open until the end)


main.add_command(solving.solve)
main.add_command(solving.prove)
main.add_command(checking.check)
main.add_command(sheets.sheet)
main.add_command(grades.grade)
