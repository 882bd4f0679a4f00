"""The library's modules form no circle of imports."""

import grimp


def test_no_modules_or_packages_import_each_other():
    """Imports made only for type checking count here, although the import-linter contracts skip them."""
    graph = grimp.build_graph("ordinal_core", cache_dir=None)
    packages = [module for module in graph.modules if graph.find_children(module)]
    assert "ordinal_core.data.table" in packages
    for package in packages:
        assert graph.nominate_cycle_breakers(package) == set()
