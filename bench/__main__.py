"""`python -m bench`: the bench's command line, without the game's around it."""

import sys

from bench.cli import main

sys.exit(main(sys.argv[1:]))
