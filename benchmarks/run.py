"""Run the benchmarks and print their tables. Every answer that is timed is also checked.

The peers are in the dependency group `peers`: uv pip install --editable . --group peers
"""

import argparse
from pathlib import Path
from random import Random

import answers
import checking
import classroom
import data
import features
import networks
import pages
import scaling
import solving
import starting

import symbayes

SECTIONS = {
    "peers": solving.beside_peers,
    "network": networks.beside_pgmpy,
    "answers": answers.beside_math_verify,
    "working": checking.working,
    "start": starting.beside_import,
    "scaling": scaling.tenfold,
    "features": features.each,
    "alone": solving.alone,
    "files": solving.files,
    "data": data.beside_pandas,
    "class": classroom.grading,
    "pages": pages.writing,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, help="problems, networks, or JSON lines with a `text`"
    )
    parser.add_argument("--only", action="append", choices=SECTIONS)
    parser.add_argument("--seed", type=int, help="by default, new problems are drawn in each run")
    arguments = parser.parse_args()
    # Load what is imported on first use, so that no one problem is charged for it.
    symbayes.solve(
        r"independent: A, B; P(A, B) = \lfloor 1.5 \rfloor / 6; P(A) = P(B); P(A) = ?"
    ).to_dict()
    for name in arguments.only or SECTIONS:
        SECTIONS[name](Random(arguments.seed), arguments.files)


if __name__ == "__main__":
    main()
