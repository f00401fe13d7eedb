"""Finds the steps. Nothing here is trusted: the kernel checks whatever it finds."""

from symbayes.derive.planner import Planner

__all__ = ["Planner"]
