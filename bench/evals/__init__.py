"""The suites as Inspect tasks. Inspect imports this through the package's entry point.

inspect eval voidhelm/basics --model PROVIDER/MODEL -T seeds=0-4
"""

from bench.evals.solving import pilot, tools
from bench.evals.tasks import basics, frontier, suite

__all__ = ["basics", "frontier", "pilot", "suite", "tools"]
