"""`python -m engine`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Our top-level names are common words, and the user's folder may hold its own `bench.py` or `content/`.
    here, ours = Path.cwd(), Path(__file__).resolve().parents[1]
    sys.path[:] = [entry for entry in sys.path if here == ours or Path(entry).resolve() != here]

    from engine.cli import main

    sys.exit(main())
