"""Each checked step as lines with reasons."""

from symbayes.render.steps.dispatch import items

__all__ = ["items"]
