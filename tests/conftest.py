import compileall
import os
import re
import shutil
import signal
import sys
from unittest.mock import patch

import in_process
import pytest
from support import ROOT

from grader.sandbox.sandbox import Sandbox


def pytest_sessionstart(session):
    """Workers write no bytecode, nor does anything under PYTHONDONTWRITEBYTECODE. Each would compile learn anew."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would pass on that it ignores Ctrl+C.
    sys.dont_write_bytecode = False  # pytest would rewrite the assertions of every test and plugin on each run.
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(ROOT, maxlevels=0, quiet=2)
        for package in "checks", "grader":
            compileall.compile_dir(ROOT / package, quiet=2, rx=re.compile("template"))


@pytest.fixture(autouse=True, scope="session")
def own_cache_folder(tmp_path_factory):
    """Tests leave the user's cache alone. They share one, since matplotlib takes a second to fill it."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True, scope="session")
def own_installation_and_settings(tmp_path_factory):
    """As in an active environment, commands are printed plainly. Fixtures of any scope spare the user's settings."""
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ.get("PATH", "")
    os.environ["LEARN_SETTINGS"] = str(tmp_path_factory.mktemp("settings"))


@pytest.fixture(scope="module")
def sandbox(own_cache_folder):
    with Sandbox() as shared:
        yield shared


@pytest.fixture(autouse=True)
def new_user(own_installation_and_settings):
    """No test sees another's home or last workspace."""
    shutil.rmtree(os.environ["LEARN_SETTINGS"], ignore_errors=True)


def as_marked(node):
    is_marked = node.get_closest_marker
    is_wanted = is_marked("in_process") and not is_marked("own_process") and not os.environ.get("OWN_PROCESSES")
    return patch.object(in_process, "is_wanted", bool(is_wanted))


@pytest.fixture(autouse=True, scope="module")
def where_shared_fixtures_run_commands(request):
    with as_marked(request.node):
        yield


@pytest.fixture(autouse=True)
def where_the_test_runs_commands(request):
    with as_marked(request.node):
        yield


@pytest.fixture(autouse=True, scope="session")
def shared_launchers():
    yield
    in_process.end_launchers()
