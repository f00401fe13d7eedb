"""Imports run in the direction that `.importlinter` sets out."""

import subprocess
import sys
from pathlib import Path


def test_the_layers_hold():
    linter = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", linter, "--no-cache"],
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "KEPT" in run.stdout
