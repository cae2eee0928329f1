import pytest

# Loaded here once: pytester would otherwise load and drop them for each run.
import pytest_erbench.plugin.session
import pytest_erbench.reports.markdown  # noqa: F401
from support.films import RELAY, expert, make_films, read_report


@pytest.fixture
def films(pytester):
    """Five films, so ten questions."""
    return make_films(pytester.path / "films.db")


def _runner(pytester, server, model):
    server.answer = expert
    return lambda *args: pytester.runpytest("--erbench-db=films.db", model, *args)


@pytest.fixture
def erbench(pytester, films, server):
    """Runs pytest on the films, against a model that knows them unless told otherwise."""
    return _runner(pytester, server, RELAY)


@pytest.fixture
def served(pytester, films, server):
    """The same through the OpenAI provider, which is slower to start."""
    return _runner(pytester, server, "--erbench-model=m")


@pytest.fixture
def report(pytester):
    """Reads what `--erbench-json=report.json` wrote."""
    return lambda name="report.json": read_report(pytester.path / name)
