"""`colcon test` starts the system's Python, which may lack what the tests import."""

import pytest

from skeleton_ar.executables import lacks_libraries, move_to_environment


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    """The only hook that comes before the tests' own conftest is imported."""
    if lacks_libraries():
        if capturing := pluginmanager.getplugin("capturemanager"):
            capturing.stop_global_capturing()
        move_to_environment("pytest")
