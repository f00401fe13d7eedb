"""The trusted part. It knows kinds of step and grounds for laws, and nothing of the planner.

    kernel = Kernel(problem)
    checked = kernel.check(question, steps, outcome)

A `Rejected` step is a bug in the planner, never a status.
"""

from symbayes.errors import Rejected
from symbayes.kernel.kernel import Kernel

__all__ = ["Kernel", "Rejected"]
