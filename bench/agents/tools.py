"""The referee's requests as tools for a model. They are kept as JSON, which pi's relay reads too."""

import json
from pathlib import Path
from typing import Any

TOOLS: dict[str, dict[str, Any]] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
"""By name: a `description`, and the JSON Schema of its `parameters`."""
