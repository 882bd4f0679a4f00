"""The modules of the library and of the app form no circle of imports."""

from graphlib import TopologicalSorter

import grimp
import pytest

pytestmark = pytest.mark.parametrize("root", ["ordinal_core", "ordinal_lab"])


def test_no_modules_or_packages_import_each_other(root):
    """Imports made only for type checking count here, although the import-linter contracts skip them."""
    graph = grimp.build_graph(root, cache_dir=None)
    packages = [module for module in graph.modules if graph.find_children(module)]
    assert len(packages) > 5
    for package in packages:
        assert graph.nominate_cycle_breakers(package) == set()


def test_no_module_is_reached_again_through_its_own_imports(root):
    """This also finds a circle through a package's `__init__.py`, which is no sibling of its modules."""
    graph = grimp.build_graph(root, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()  # raises CycleError, which names the modules
