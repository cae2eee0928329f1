"""A conftest's `erbench_model` puts the user's own application under test."""

import pytest

from support.films import overall

APP = """
import threading, time
import pytest

class App:
    def __init__(self):
        self.open, self.busy, self.peak = True, 0, 0

    def __call__(self, messages):
        assert self.open
        self.busy += 1
        self.peak = max(self.peak, self.busy)
        time.sleep(0.02)
        self.busy -= 1
        return "Yes."

@pytest.fixture(scope="{scope}")
def app():
    app = App()
    yield app
    assert app.busy == 0
    app.open = False
    with open("peaks", "a") as file:
        print(app.peak, file=file)

@pytest.fixture(scope="{scope}")
def erbench_model(app):
    return app
"""
ASYNC_APP = """
import asyncio, pytest

@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"

@pytest.fixture(scope="session")
async def erbench_model(anyio_backend, pytestconfig):
    loop, waiting, full = asyncio.get_running_loop(), [], asyncio.Event()

    async def app(messages):
        assert asyncio.get_running_loop() is loop
        if not full.is_set():
            waiting.append(messages)
            if len(waiting) == int(pytestconfig.option.erbench_concurrency):
                full.set()
        await full.wait()
        return "Yes."

    yield app
    with open("peaks", "a") as file:
        print(len(waiting), file=file)
"""
READING_APP = """
import pytest

@pytest.fixture(scope="session")
def erbench_model(erbench_db):
    def app(messages):
        counts = (erbench_db.execute(f"select count(*), {n} from movies") for n in range(500))
        return f"Yes, all {sum(rows.fetchone()[0] for rows in counts)}."

    return app
"""
RUN = ("--erbench-db=films.db", "--erbench-json=report.json")


@pytest.fixture
def install(pytester, films):
    def write(folder=".", scope="session", source=APP):
        (pytester.path / folder).mkdir(parents=True, exist_ok=True)
        (pytester.path / folder / "conftest.py").write_text(source.replace("{scope}", scope))

    return write


def peaks(pytester):
    return [int(line) for line in (pytester.path / "peaks").read_text().split()]


@pytest.mark.parametrize("folder", [".", "tests"])
@pytest.mark.parametrize("mixed", [[], ["--erbench"]])
def test_it_answers_the_generated_questions(pytester, install, report, folder, mixed):
    install(folder)
    test = "def test_own(erbench_model): assert erbench_model.ask('Well?').answer == 'yes'"
    (pytester.path / folder / "test_own.py").write_text(test)
    result = pytester.runpytest(*RUN, *mixed, "--erbench-min=kind.binary:A=1")
    assert result.ret == 0
    assert (overall(report())["n"], overall(report())["A"]) == (10, 0.5)
    assert peaks(pytester) == [1]  # set up once, and called one at a time


def test_a_conftest_that_pytest_does_not_load_is_not_missed(pytester, install, report):
    install("src/pkg/tests")
    result = pytester.runpytest(*RUN)
    assert result.ret == 4
    result.stderr.fnmatch_lines(["*pytest src/pkg/tests --erbench*"])
    assert pytester.runpytest("src/pkg/tests", "--erbench", *RUN).ret == 0
    assert overall(report())["model"] == "app"


def test_a_given_concurrency_is_used_and_drained_before_teardown(pytester, install):
    install()
    result = pytester.runpytest(*RUN, "--erbench-concurrency=3", "--erbench-strict", "-x")
    assert "errors" not in result.parseoutcomes()
    assert 1 < peaks(pytester)[0] <= 3


def test_a_function_scoped_application_is_not_asked_ahead(pytester, install, report):
    install(scope="function")
    assert pytester.runpytest(*RUN, "--erbench-concurrency=3").ret == 0
    assert peaks(pytester) == [1] * 10


def test_each_parameter_of_an_async_application_is_a_model(pytester, install, report):
    install(source="""
import pytest

@pytest.fixture(scope="session", params=["Yes", "Unsure"])
def erbench_model(request):
    async def app(messages):
        return request.param
    return app
""")  # fmt: skip
    assert pytester.runpytest(*RUN, "--erbench-max=M=0.5").ret == 1
    assert (overall(report(), "app-Yes")["M"], overall(report(), "app-Unsure")["M"]) == (0, 1)


@pytest.mark.parametrize("folder", [".", "tests"])
def test_together_with_a_model_flag_it_is_a_usage_error(pytester, install, server, folder):
    install(folder)
    assert pytester.runpytest(*RUN, "--erbench-model=m").ret == 4
    assert not server.requests


def test_an_override_in_a_test_file_conflicts_with_the_flag_too(pytester, films, server):
    pytester.makepyfile(
        test_own=APP.replace("{scope}", "module") + "def test_it(erbench_model): pass"
    )
    assert pytester.runpytest("test_own.py", "--erbench-model=m").ret == 4


@pytest.mark.parametrize("body", ["return 3", "return lambda messages: 1 / 0", "raise OSError"])
def test_a_broken_application_never_passes(pytester, install, report, body):
    install(source=f"import pytest\n@pytest.fixture\ndef erbench_model(): {body}")
    assert pytester.runpytest(*RUN, "--erbench-max=H=1").ret == 1
    assert report()["gate"]["status"] == "inconclusive"


@pytest.mark.parametrize("concurrency", [1, 4])
def test_an_application_is_awaited_on_its_async_fixtures_loop(
    pytester, install, report, concurrency
):
    install(source=ASYNC_APP)
    result = pytester.runpytest_subprocess(*RUN, f"--erbench-concurrency={concurrency}", timeout=90)
    assert result.ret == 0
    assert (overall(report())["n"], overall(report())["A"]) == (10, 0.5)
    assert peaks(pytester) == [concurrency]


def test_an_application_may_read_the_database_from_several_threads(pytester, install, report):
    install(source=READING_APP)
    result = pytester.runpytest_subprocess(*RUN, "--erbench-concurrency=4", timeout=90)
    assert result.ret == 0
    assert {record["response"] for record in report()["results"]} == {"Yes, all 2500."}
