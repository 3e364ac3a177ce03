"""How many ticks, turns and seconds a run may spend."""

import msgspec

THINKING_S = 120
"""What a task's or an arena's deadline allows for each turn, unless it says otherwise."""


class Budget(msgspec.Struct, frozen=True):
    ticks: int = 18000
    turns: int = 300
    deadline: int | float = 1800
    """The agent's own wall seconds."""

    @classmethod
    def allowing(cls, ticks: int, turns: int, deadline: float | None = None) -> "Budget":
        return cls(ticks, turns, THINKING_S * turns if deadline is None else deadline)

    def but(self, ticks: int | None, turns: int | None, deadline: float | None) -> "Budget":
        """This budget, with whichever limits the user gave in place of its own."""
        return Budget(
            self.ticks if ticks is None else ticks,
            self.turns if turns is None else turns,
            self.deadline if deadline is None else deadline,
        )


def overrides(goal: str | None, budget: Budget, own_goal: str, own_budget: Budget) -> tuple[str, ...]:
    """The names of whichever of a run's goal and budgets are not its task's own."""
    names = [name for name in Budget.__struct_fields__ if getattr(budget, name) != getattr(own_budget, name)]
    return tuple(names) if goal == own_goal else ("goal", *names)
