"""What every part of the bench uses: errors, budgets, signals, and the masking of keys."""
