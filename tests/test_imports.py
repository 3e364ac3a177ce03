"""What import-linter's contracts cannot see."""

from graphlib import TopologicalSorter

import grimp


def test_no_file_imports_itself_through_others():
    """The contracts compare siblings, and so miss a cycle through a package's own `__init__.py`."""
    graph = grimp.build_graph("bench", "components", "content", "engine", "systems", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
