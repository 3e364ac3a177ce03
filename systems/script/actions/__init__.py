"""What each action does. Importing this package fills `systems.script.dispatch.ACTIONS`."""

from systems.script import chains
from systems.script.actions import economy, generated, helm, mission, ships, view, world

__all__ = ["chains", "economy", "generated", "helm", "mission", "ships", "view", "world"]
